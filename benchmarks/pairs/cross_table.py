import pandas as pd

df = pd.read_csv("students.csv")
df["effort"] = pd.cut(df["hours"], [0, 5, 10, 15], labels=["low", "mid", "high"])
counts = pd.crosstab(df["effort"], df["passed"])
print(counts)
print(counts.div(counts.sum(axis=1), axis=0))
regulars = df[df["absences"] <= 3]
print(regulars.pivot_table(values="score", index="method", columns="sex", aggfunc="mean"))
print(f"Pass rate: {regulars['passed'].mean():.3f}")
