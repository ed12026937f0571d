import numpy as np

np.random.seed(42)
darts = 2000
xs = np.random.uniform(-1, 1, darts)
ys = np.random.uniform(-1, 1, darts)
squared = xs**2 + ys**2
pi_hat = 4 * np.mean(squared <= 1)
print(f"pi is about {pi_hat}")
print(f"off by {abs(pi_hat - np.pi):.6f}")
print(f"mean distance {np.sqrt(squared).mean():.6f}")
