sizes = [3, 4, 5, 9, 4, 2]
worth = [31, 42, 47, 105, 44, 17]
room = 13
table = [0] * (room + 1)
for size, value in zip(sizes, worth, strict=True):
    for left in range(room, size - 1, -1):
        table[left] = max(table[left], table[left - size] + value)
print(table)
print(f"The best load is worth {table[room]}")
