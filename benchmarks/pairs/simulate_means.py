import numpy as np

rng = np.random.default_rng(123)
r = 300
ybar = np.empty(r)
for j in range(r):
    sample = rng.normal(10, 2, size=25)
    ybar[j] = np.mean(sample)
print(f"ybar[:5]: {ybar[:5]}\n")
print(f"mean: {np.mean(ybar)}\n")
print(f"variance: {np.var(ybar, ddof=1)}\n")
