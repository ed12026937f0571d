# A support vector machine with a radial kernel: which visitors buy?
import pandas as pd
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

visitors = pd.read_csv("../visitors.csv")
X = visitors[["Age", "Salary"]]
y = visitors["Purchased"]

X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, random_state=0)

# e1071 scales by the training set without being asked, and its gamma is 1 / columns.
centre, spread = X_train.mean(), X_train.std()
classifier = SVC(kernel="rbf", gamma="auto").fit((X_train - centre) / spread, y_train)
y_pred = classifier.predict((X_test - centre) / spread)
print(confusion_matrix(y_test, y_pred))
