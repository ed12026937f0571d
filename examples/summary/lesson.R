scores <- c(61, 74, 58, 90, 83, 67)
mean(scores)
sd(scores)
range(scores)
