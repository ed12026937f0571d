"""Logistic regression: who buys, from age and salary."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix

from rparity import RRandom, rlike

dataset = pd.read_csv("visitors.csv")
dataset["Purchased"] = pd.Categorical(dataset["Purchased"], categories=[0, 1])
features = ["Age", "Salary"]

split = rlike.sample_split(dataset["Purchased"], 0.75, rng=RRandom(123))
training_set = dataset[split].copy()
test_set = dataset[~split].copy()

# As in the lesson, the test set is scaled by its own mean and deviation.
training_set[features] = rlike.scale(training_set[features])
test_set[features] = rlike.scale(test_set[features])

# glm has no penalty, and goes on for longer than scikit-learn does by default.
classifier = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
classifier.fit(training_set[features], training_set["Purchased"])
prob_pred = classifier.predict_proba(test_set[features])[:, 1]
y_pred = np.where(prob_pred > 0.5, 1, 0)

cm = confusion_matrix(test_set["Purchased"], y_pred)
