set.seed(42)
n <- 2000
x <- runif(n, -1, 1)
y <- runif(n, -1, 1)
inside <- x^2 + y^2 <= 1
estimate <- 4 * mean(inside)
estimate
abs(estimate - pi)
mean(sqrt(x^2 + y^2))
