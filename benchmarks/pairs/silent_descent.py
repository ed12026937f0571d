import numpy as np
import pandas as pd

df = pd.read_csv("students.csv")
X = np.column_stack([np.ones(len(df)), df["hours"] / 10, df["sleep"] / 10])
y = df["score"].to_numpy()
w = np.zeros(3)
for _ in range(200):
    grad = X.T @ (X @ w - y) / len(y)
    w = w - 0.3 * grad
errors = y - X @ w
rmse = np.sqrt(np.mean(errors**2))
max_error = np.max(np.abs(errors))
