import numpy as np

seen = np.array([[18, 4, 3], [6, 10, 5], [2, 7, 12]])
transition = seen / seen.sum(axis=1, keepdims=True)
dist = np.array([1, 0, 0])
for _ in range(6):
    dist = dist @ transition
print("After six steps:", np.round(dist, 4))
reward = np.array([120, 45, -30])
print("Expected reward:", np.sum(dist * reward))
print("Column maxima:", transition.max(axis=0))
