f <- function(x) x^3 - 2 * x - 5
fprime <- function(x) 3 * x^2 - 2
x <- 4
repeat {
  step <- f(x) / fprime(x)
  x <- x - step
  print(x)
  if (abs(step) < 0.001) break
}
