successes <- 118
n <- 200
p0 <- 0.52
z <- (successes / n - p0) / sqrt(p0 * (1 - p0) / n)
p <- 2 * (1 - pnorm(abs(z)))
round(z, 3)
for (alpha in c(0.1, 0.05, 0.01)) {
  if (p < alpha) print("Reject the null") else print("Keep the null")
}
