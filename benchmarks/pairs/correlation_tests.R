d <- read.csv("students.csv")
cor(d[, c("hours", "pretest", "score")])
test <- cor.test(d$hours, d$score)
test$estimate
test$p.value
cor(d$pretest, d$score, method = "spearman")
normal <- shapiro.test(d$score)
round(normal$statistic, 4)
