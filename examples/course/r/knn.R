# k nearest neighbours: name a bird from its measurements
library(class)
birds <- read.csv("../birds.csv")
x <- scale(birds[, 1:4])

set.seed(1)
train <- sample(nrow(birds), 60)

y_pred <- knn(x[train, ], x[-train, ], cl = birds$Species[train], k = 5)
table(birds$Species[-train], y_pred)
mean(y_pred == birds$Species[-train])
