import pandas as pd
from scipy import stats

df = pd.read_csv("students.csv")
print(df[["hours", "pretest", "score"]].corr().round(3))
r, p = stats.pearsonr(df["hours"], df["score"])
print(f"r = {r:.4f} (p = {p:.3g})")
rho = df["pretest"].corr(df["score"], method="spearman")
print(f"rho = {rho:.4f}")
print("W =", round(stats.shapiro(df["score"]).statistic, 4))
