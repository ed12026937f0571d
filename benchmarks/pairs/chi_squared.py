import pandas as pd
from scipy import stats

df = pd.read_csv("students.csv")
table = pd.crosstab(df["sex"], df["passed"])
chi2, p, dof, expected = stats.chi2_contingency(table, correction=True)
print(f"chi2 = {chi2:.4f}, df = {dof}, p = {p:.4f}")
print(expected)
tallies = [43, 52, 54, 40, 61]
goodness = stats.chisquare(tallies)
print("statistic:", goodness.statistic)
print("p-value:", goodness.pvalue)
