# Logistic regression: which visitors buy?
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.model_selection import train_test_split

visitors = pd.read_csv("../visitors.csv")

training_set, test_set = train_test_split(visitors, test_size=0.25, random_state=0)

classifier = smf.logit("Purchased ~ Age + Salary", data=training_set).fit(disp=False)
print(classifier.params)

probability = classifier.predict(test_set)
y_pred = (probability > 0.5).astype(int)
print(pd.crosstab(test_set["Purchased"], y_pred))
