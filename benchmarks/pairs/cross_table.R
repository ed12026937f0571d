d <- read.csv("students.csv")
d$effort <- cut(d$hours, c(0, 5, 10, 15), labels = c("low", "mid", "high"))
tab <- table(d$effort, d$passed)
tab
prop.table(tab, 1)
keen <- subset(d, absences <= 3)
with(keen, tapply(score, list(method, sex), mean))
mean(keen$passed)
