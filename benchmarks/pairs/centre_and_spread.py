import pandas as pd

students = pd.read_csv("students.csv")
print(students.head())  # extra
scores = students["score"]
print(f"Mean: {scores.mean():.3f}")
print(f"Median: {scores.median()}")
print(f"Standard deviation: {scores.std(ddof=1):.4f}")
print("Range:", scores.min(), scores.max())
print("IQR:", scores.quantile(0.75) - scores.quantile(0.25))
print(f"CV: {scores.std() / scores.mean() * 100:.2f}%")
