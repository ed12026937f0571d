import pandas as pd
import statsmodels.api as sm
from statsmodels.formula.api import ols

df = pd.read_csv("students.csv")
df["gain"] = df["score"] - df["pretest"]
print(df.groupby("method")["gain"].mean())
one_way = ols("gain ~ C(method)", data=df).fit()
print(sm.stats.anova_lm(one_way))
restricted = ols("score ~ hours", data=df).fit()
full = ols("score ~ hours + pretest + sleep", data=df).fit()
print(sm.stats.anova_lm(restricted, full))
