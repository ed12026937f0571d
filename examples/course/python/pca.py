# Principal components: four measurements in two dimensions
import pandas as pd
from sklearn.decomposition import PCA

birds = pd.read_csv("../birds.csv")
X = birds.iloc[:, :4]
# R divides by n - 1 here, as pandas does. StandardScaler divides by n.
X = (X - X.mean()) / X.std()

pca = PCA().fit(X)
print(pca.components_.T)
print(pca.explained_variance_ratio_)

scores = pca.transform(X)[:, :2]
