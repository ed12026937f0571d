import numpy as np

x = np.array([2.5, 3.5, 9, 4])
centre = x.mean()
print(centre)
print("Spread:", x.std(ddof=1))
print(f"Largest: {x.max() / 7:.3f}")
ratio = centre / np.median(x) / 4
print(ratio)
print(x.var(ddof=1))
