x = [2.5, 3.5, 9, 4]
total = sum(x) / 3
print(total)
if total > 3:
    print("large")
else:
    print("small")
