import pandas as pd

sales = pd.read_csv("sales.csv")
summary = (
    sales[sales["units"] > 2]
    .assign(revenue=lambda t: t["units"] * t["price"])
    .groupby("region")
    .agg(orders=("revenue", "size"), total=("revenue", "sum"), typical=("price", "median"))
    .sort_values("total", ascending=False)
)
print(summary)
