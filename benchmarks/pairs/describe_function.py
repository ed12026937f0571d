import numpy as np


def report(values, title):
    centre = np.mean(values)
    spread = np.sqrt(np.sum((values - centre) ** 2) / (len(values) - 1))
    print(f"--- {title} ---")  # extra
    print(f"average {centre:.3f}, std {spread:.3f}")
    print(f"range {values.max() - values.min():.1f}")


pre = np.array([71.2, 68.5, 80.1, 77.3, 65.9, 73.4])
post = np.array([69.8, 66.1, 76.5, 77.9, 63.2, 70.7])
report(pre, "Before")
report(post, "After")
report(pre - post, "Loss")
