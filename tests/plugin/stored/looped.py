x = [2.5, 3.5, 9, 4]
for i in range(1, 4):
    print(sum(x) / (i + 5))
