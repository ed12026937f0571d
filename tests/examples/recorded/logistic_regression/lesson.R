# Logistic regression: who buys, from age and salary.

dataset = read.csv('visitors.csv')
dataset$Purchased = factor(dataset$Purchased, levels = c(0, 1))

# Three quarters of the buyers, and of the others, train the model
library(caTools)
set.seed(123)
split = sample.split(dataset$Purchased, SplitRatio = 0.75)
training_set = subset(dataset, split == TRUE)
test_set = subset(dataset, split == FALSE)

# Feature scaling
training_set[-3] = scale(training_set[-3])
test_set[-3] = scale(test_set[-3])

# Fit the model, and predict the test set
classifier = glm(formula = Purchased ~ ., family = binomial, data = training_set)
prob_pred = predict(classifier, type = 'response', newdata = test_set[-3])
y_pred = ifelse(prob_pred > 0.5, 1, 0)

# The confusion matrix
cm = table(test_set[, 3], y_pred)
