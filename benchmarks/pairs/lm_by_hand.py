import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

data = pd.read_csv("students.csv")
x = data["hours"]
y = data["score"]
slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
print(f"slope: {slope}\n")
intercept = np.mean(y) - slope * np.mean(x)
print(f"intercept: {intercept}\n")
results = smf.ols("score ~ hours + C(method)", data=data).fit()
print(f"b:\n{round(results.params, 4)}\n")
print(f"R2: {results.rsquared}\n")
print(f"SSR: {np.sum(results.resid**2)}\n")
