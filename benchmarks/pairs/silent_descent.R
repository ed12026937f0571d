d <- read.csv("students.csv")
X <- cbind(1, d$hours / 10, d$sleep / 10)
y <- d$score
theta <- rep(0, 3)
for (k in 1:200) {
  gradient <- t(X) %*% (X %*% theta - y) / length(y)
  theta <- theta - 0.3 * gradient
}
fitted <- as.vector(X %*% theta)
rmse <- sqrt(mean((y - fitted)^2))
worst <- max(abs(y - fitted))
