def chain(n):
    length = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        length += 1
    return length


chains = [chain(start) for start in range(1, 61)]
print("longest:", max(chains))
print("average:", sum(chains) / len(chains))
print(chains[19:27])
