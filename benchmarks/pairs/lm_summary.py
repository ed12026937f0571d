import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

df = pd.read_csv("students.csv")
df = df[df["absences"] < 8]
results = smf.ols("score ~ hours + sleep + np.log(pretest)", data=df).fit()
print(results.summary())
print(results.conf_int(alpha=0.1))
cases = pd.DataFrame({"hours": [4, 10], "sleep": [6, 8], "pretest": [50, 62]})
print(f"predictions:\n{results.predict(cases)}\n")
print("RMSE:", np.sqrt(results.mse_resid))  # extra
