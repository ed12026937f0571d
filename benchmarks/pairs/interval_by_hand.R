x <- c(12.1, 11.4, 13.8, 12.9, 10.7, 12.4, 13.1, 11.9, 12.65)
n <- length(x)
(xbar <- mean(x))
(se <- sd(x) / sqrt(n))
z <- qnorm(0.975)
lo <- xbar - z * se
hi <- xbar + z * se
c(lo, hi)
