import numpy as np
import pandas as pd

data = pd.read_csv("students.csv")
hours = data["hours"].to_numpy()
z = (hours - hours.mean()) / hours.std(ddof=1)
n_outliers = int((np.abs(z) > 1.5).sum())
skewness = np.mean(z**3)
sleep = data["sleep"]
sleep_01 = (sleep - sleep.min()) / (sleep.max() - sleep.min())
weighted_score = np.average(data["score"], weights=hours)
