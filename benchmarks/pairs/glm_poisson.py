import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

df = pd.read_csv("students.csv")
df["short_sleep"] = (df["sleep"] < 6.5).astype(int)
res = smf.glm("absences ~ hours + short_sleep", data=df, family=sm.families.Poisson()).fit()
print(res.params.round(4))
print(f"Deviance {res.deviance:.3f}, AIC {res.aic:.3f}")
print(f"Dispersion {res.pearson_chi2 / res.df_resid:.4f}")
print(res.predict(pd.DataFrame({"hours": [5], "short_sleep": [1]})))
