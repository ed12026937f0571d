gcd <- function(a, b) if (b == 0) a else gcd(b, a %% b)
lcm_all <- Reduce(function(a, b) a * b / gcd(a, b), 1:12)
fib <- c(1, 2)
while (sum(tail(fib, 2)) < 5000) fib <- c(fib, sum(tail(fib, 2)))
even_sum <- sum(fib[fib %% 2 == 0])
n <- 1:40
square_gap <- sum(n)^2 - sum(n^2)
multiples <- sum(n[n %% 3 == 0 | n %% 5 == 0])
