# Multiple linear regression: what does a house's price depend on?
houses <- read.csv("../houses.csv")

model <- lm(Price ~ Area + Age + Garden, data = houses)
summary(model)
confint(model)

# Predict the price of two new houses
new_houses <- data.frame(Area = c(80, 150), Age = c(30, 5), Garden = c("no", "yes"))
predict(model, newdata = new_houses)
