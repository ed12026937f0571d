import pandas as pd

df = pd.read_csv("sales.csv", parse_dates=["day"])
df["month"] = df["day"].dt.strftime("%Y-%m")
df["revenue"] = df["units"] * df["price"]
per_month = df.groupby("month")["revenue"].sum()
print(per_month)
print(per_month.cumsum())
waits = df["day"].diff().dt.days
print(f"Mean gap: {waits.mean():.3f} days")
print("Units since April:", df.loc[df["day"] >= "2023-04-01", "units"].sum())
