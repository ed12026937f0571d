set.seed(123)
reps <- 300
means <- numeric(reps)
for (j in 1:reps) {
  draws <- rnorm(25, 10, 2)
  means[j] <- mean(draws)
}
means[1:5]
mean(means)
var(means)
