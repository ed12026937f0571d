import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

dataset = pd.read_csv("students.csv")
X = dataset[["hours", "pretest"]].to_numpy()
y = dataset["score"].to_numpy()
regressor = LinearRegression(fit_intercept=True)
regressor.fit(X[:45], y[:45])
y_pred = regressor.predict(X[45:])
misses = y[45:] - y_pred
mae = np.mean(np.abs(misses))
rmse = np.sqrt(np.mean(misses**2))
