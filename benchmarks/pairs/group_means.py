import pandas as pd

sales = pd.read_csv("sales.csv")
sales["profit"] = sales["units"] * (sales["price"] - sales["cost"])
print(sales.groupby("region")["profit"].mean().round(2))
print(sales.groupby("product")["units"].sum())
top_price = sales.groupby("product")["price"].max()
print(top_price)
print(sales["region"].value_counts())
print(sales.groupby("product")["profit"].sum().sort_values(ascending=False))
