d <- read.csv("students.csv")
train <- d[1:45, ]
test <- d[46:60, ]
model <- lm(score ~ hours + pretest, data = train)
y_pred <- predict(model, newdata = test)
errors <- test$score - y_pred
mae <- mean(abs(errors))
rmse <- sqrt(mean(errors^2))
