from itertools import pairwise

N = 120
flags = [True] * (N + 1)
for p in range(2, int(N**0.5) + 1):
    if flags[p]:
        for multiple in range(p * p, N + 1, p):
            flags[multiple] = False
primes = [n for n in range(2, N + 1) if flags[n]]
print(len(primes))
print(sum(primes))
print(primes[-5:])
print(sum(b - a == 2 for a, b in pairwise(primes)))
