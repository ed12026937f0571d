import pandas as pd

sales = pd.read_csv("sales.csv")
rates = pd.DataFrame({"product": ["chair", "desk", "lamp"], "rate": [0.07, 0.19, 0.12]})
joined = sales.merge(rates, on="product", how="left")
joined["due"] = joined["units"] * joined["price"] * joined["rate"]
cheap = joined[joined["cost"] < 50]
groups = cheap.groupby(["region", "product"])
result = groups.agg(due=("due", "sum"), largest=("units", "max")).reset_index()
