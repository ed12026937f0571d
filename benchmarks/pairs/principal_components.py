import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

df = pd.read_csv("students.csv")
features = df[["hours", "sleep", "pretest", "score"]]
scaled = (features - features.mean()) / features.std()
pca = PCA().fit(scaled)
print("Standard deviations:", np.sqrt(pca.explained_variance_))
print("Cumulative share:", np.cumsum(pca.explained_variance_ratio_))
print(pca.components_[:2].T)
