# Logistic regression: which visitors buy?
library(caTools)
visitors <- read.csv("../visitors.csv")

set.seed(123)
split <- sample.split(visitors$Purchased, SplitRatio = 0.75)
training_set <- subset(visitors, split == TRUE)
test_set <- subset(visitors, split == FALSE)

classifier <- glm(Purchased ~ Age + Salary, family = binomial, data = training_set)
coef(classifier)

probability <- predict(classifier, newdata = test_set, type = "response")
y_pred <- ifelse(probability > 0.5, 1, 0)
table(test_set$Purchased, y_pred)
