d <- read.csv("students.csv")
a <- d$score[d$method == "a"]
c <- d$score[d$method == "c"]
t.test(a, c)
paired <- t.test(d$score, d$pretest, paired = TRUE)
paired$statistic
paired$p.value
t.test(d$sleep, mu = 7.3, alternative = "less")$p.value
