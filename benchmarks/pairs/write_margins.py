import pandas as pd

orders = pd.read_csv("sales.csv")
orders["revenue"] = orders["units"] * orders["price"]
orders["margin"] = (orders["price"] - orders["cost"]) / orders["price"]
large = orders[(orders["revenue"] > 250) & (orders["region"] != "west")]
large = large.sort_values("revenue", ascending=False)
large[["day", "product", "revenue", "margin"]].to_csv("big_orders.csv", index=False)
print(f"Saved {len(large)} orders")
