import numpy as np

M = np.array([[4, 2, 1], [-1, 5, 3], [2, 0, 6]])
rhs = np.array([7, -3, 11])
print(f"M:\n{M}\n")  # extra
print(f"solution: {np.linalg.solve(M, rhs)}\n")
print(f"determinant: {np.linalg.det(M):.2f}\n")
print(f"gram:\n{M @ M.T}\n")
print(f"inverse:\n{np.linalg.inv(M)}\n")
print(f"row norms: {(M * M).sum(axis=1)}\n")
print(f"trace: {np.trace(M)}")
