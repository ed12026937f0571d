d <- read.csv("students.csv")
columns <- c("hours", "sleep", "pretest")
for (v in columns) {
  x <- d[[v]]
  cat(v, "mean", round(mean(x), 2), "sd", round(sd(x), 2), "\n")
  print(cor(x, d$score))
}
nrow(d[d$hours > 10 & d$sleep < 7, ])
