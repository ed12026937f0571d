"""Data preprocessing: fill the gaps, encode the categories, scale the numbers."""

import pandas as pd

from rparity import rlike

dataset = pd.read_csv("customers.csv")
numeric = ["Age", "Salary"]

for column in numeric:
    # R keeps whole numbers with gaps as integers, and takes their mean in its own way.
    mean = rlike.mean(dataset[column].astype("Int64"), na_rm=True)
    dataset[column] = dataset[column].fillna(mean)

# Without `categories`, the levels would be in alphabetical order.
country = pd.Categorical(dataset["Country"], categories=["Portugal", "Italy", "Norway"])
dataset["Country"] = country.rename_categories([1, 2, 3])
purchased = pd.Categorical(dataset["Purchased"], categories=["No", "Yes"])
dataset["Purchased"] = purchased.rename_categories([0, 1])

# R divides by n - 1, and scikit-learn's StandardScaler by n.
dataset[numeric] = rlike.scale(dataset[numeric])
