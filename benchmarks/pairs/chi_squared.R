d <- read.csv("students.csv")
tab <- table(d$sex, d$passed)
test <- chisq.test(tab)
test
test$expected
observed <- c(43, 52, 54, 40, 61)
fit <- chisq.test(observed)
fit$statistic
fit$p.value
