import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

df = pd.read_csv("students.csv")
model = smf.glm("passed ~ hours + pretest", data=df, family=sm.families.Binomial()).fit()
print(model.summary())
print("Odds ratios:")
print(np.exp(model.params))
predicted = (model.predict(df) > 0.5).astype(int)
print(pd.crosstab(df["passed"], predicted))
print(f"Accuracy: {np.mean(predicted == df['passed']):.3f}")
