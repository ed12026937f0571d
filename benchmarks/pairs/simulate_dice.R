set.seed(7)
rolls <- 500
high <- 0
total <- 0
for (i in 1:rolls) {
  a <- sample(6, 1)
  b <- sample(6, 1)
  total <- total + max(a, b)
  if (a + b >= 9) high <- high + 1
}
cat("P(9 or more):", high / rolls, "\n")
cat("Mean of the larger die:", total / rolls, "\n")
