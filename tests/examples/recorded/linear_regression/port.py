"""Simple linear regression: salary from years of experience."""

import pandas as pd
from sklearn.linear_model import LinearRegression

from rparity import RRandom, rlike

dataset = pd.read_csv("salaries.csv")

# No random_state makes train_test_split choose the rows that R does.
split = rlike.sample_split(dataset["Salary"], 2 / 3, rng=RRandom(123))
training_set = dataset[split]
test_set = dataset[~split]

regressor = LinearRegression().fit(training_set[["YearsExperience"]], training_set["Salary"])
y_pred = regressor.predict(test_set[["YearsExperience"]])
