# Simple linear regression: salary from years of experience.

dataset = read.csv('salaries.csv')

# Two thirds of the rows train the model, and the rest test it
library(caTools)
set.seed(123)
split = sample.split(dataset$Salary, SplitRatio = 2/3)
training_set = subset(dataset, split == TRUE)
test_set = subset(dataset, split == FALSE)

# Fit a line, and predict the salaries of the test set
regressor = lm(formula = Salary ~ YearsExperience, data = training_set)
y_pred = predict(regressor, newdata = test_set)

plot(test_set$YearsExperience, test_set$Salary, col = 'red', main = 'Salary (test set)')
abline(regressor, col = 'blue')
