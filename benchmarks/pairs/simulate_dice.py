import random

random.seed(7)
throws = 500
big, larger = 0, 0
for _ in range(throws):
    first = random.randint(1, 6)
    second = random.randint(1, 6)
    larger += max(first, second)
    if first + second >= 9:
        big += 1
print(f"Nine or more: {big / throws}")
print(f"Larger die: {larger / throws}")
