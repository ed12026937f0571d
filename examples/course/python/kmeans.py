# k-means: find three groups of birds without their names
import pandas as pd
from sklearn.cluster import KMeans

birds = pd.read_csv("../birds.csv")
X = birds[["Wing", "Tail", "Mass"]]

# With many starts, both languages find the same groups, though they may number them differently.
kmeans = KMeans(n_clusters=3, n_init=25, random_state=29).fit(X)
print(f"Within-cluster sum of squares: {kmeans.inertia_:.2f}")
clusters = kmeans.labels_
