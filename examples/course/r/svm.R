# A support vector machine with a radial kernel: which visitors buy?
library(caTools)
library(e1071)
visitors <- read.csv("../visitors.csv")
visitors$Purchased <- factor(visitors$Purchased)

set.seed(123)
split <- sample.split(visitors$Purchased, SplitRatio = 0.75)
training_set <- subset(visitors, split == TRUE)
test_set <- subset(visitors, split == FALSE)

classifier <- svm(Purchased ~ Age + Salary, data = training_set, kernel = "radial")
y_pred <- predict(classifier, newdata = test_set)
table(test_set$Purchased, y_pred)
