d <- read.csv("students.csv")
d$gain <- d$score - d$pretest
tapply(d$gain, d$method, mean)
fit <- aov(gain ~ method, data = d)
summary(fit)
small <- lm(score ~ hours, data = d)
large <- lm(score ~ hours + pretest + sleep, data = d)
anova(small, large)
