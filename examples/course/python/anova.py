# Analysis of variance: does the fertiliser matter?
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

plants = pd.read_csv("../plants.csv")

print(plants.groupby("Fertiliser")["Height"].mean())

model = smf.ols("Height ~ C(Fertiliser) + C(Light)", data=plants).fit()
print(sm.stats.anova_lm(model))
