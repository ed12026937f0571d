# Multiple linear regression: what does a house's price depend on?
import pandas as pd
import statsmodels.formula.api as smf

houses = pd.read_csv("../houses.csv")

results = smf.ols("Price ~ Area + Age + Garden", data=houses).fit()
print(results.summary())
print(results.conf_int())

# Predict the price of two new houses
new_houses = pd.DataFrame({"Area": [80, 150], "Age": [30, 5], "Garden": ["no", "yes"]})
print(results.predict(new_houses))
