d <- read.csv("students.csv")
x <- d$hours
y <- d$score
(b1 <- cov(x, y) / var(x))
(b0 <- mean(y) - b1 * mean(x))
fit <- lm(score ~ hours + method, data = d)
coef(fit)
summary(fit)$r.squared
sum(resid(fit)^2)
