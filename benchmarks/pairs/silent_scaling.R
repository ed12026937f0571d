d <- read.csv("students.csv")
hours <- d$hours
z <- (hours - mean(hours)) / sd(hours)
n_outliers <- sum(abs(z) > 1.5)
skew <- mean(z^3)
s <- d$sleep
rescaled <- (s - min(s)) / (max(s) - min(s))
weighted <- weighted.mean(d$score, hours)
