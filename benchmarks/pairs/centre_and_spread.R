d <- read.csv("students.csv")
head(d)
x <- d$score
mean(x)
median(x)
sd(x)
range(x)
IQR(x)
sd(x) / mean(x) * 100
