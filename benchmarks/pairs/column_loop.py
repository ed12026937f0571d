import pandas as pd

df = pd.read_csv("students.csv")
print(df.shape)  # extra
for col in ["hours", "sleep", "pretest"]:
    series = df[col]
    print(f"{col}:")  # extra
    print(f"  M = {series.mean():.2f}, SD = {series.std():.2f}")
    print(f"  r = {series.corr(df['score']):.4f}")
tired = df[(df["hours"] > 10) & (df["sleep"] < 7)]
print("Tired students:", len(tired))
