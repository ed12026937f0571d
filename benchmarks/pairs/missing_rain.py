import numpy as np
import pandas as pd

df = pd.read_csv("weather.csv")
df.info()  # extra
print("missing:", df["rain"].isna().sum())
print("mean rain:", round(df["rain"].mean(), 4))
rain = df["rain"].fillna(df["rain"].median())
print("total rain:", rain.sum())
print("correlation:", np.corrcoef(rain, df["wind"])[0, 1])
print(df["temp"].quantile([0.1, 0.5, 0.9]))
