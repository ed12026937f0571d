x = [2.5, 3.5, 9, 4]
total = sum(x) / 3
print(total)
with open("halves.csv", "w") as file:
    print("half", *(v / 2 for v in x), sep="\n", file=file)
