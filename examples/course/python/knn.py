# k nearest neighbours: name a bird from its measurements
import pandas as pd
from sklearn.metrics import accuracy_score, confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

birds = pd.read_csv("../birds.csv")
X = birds.iloc[:, :4]
X = (X - X.mean()) / X.std()

X_train, X_test, y_train, y_test = train_test_split(
    X, birds["Species"], train_size=60, random_state=1
)

y_pred = KNeighborsClassifier(n_neighbors=5).fit(X_train, y_train).predict(X_test)
print(confusion_matrix(y_test, y_pred))
print(f"Accuracy: {accuracy_score(y_test, y_pred):.3f}")
