trapezoid <- function(f, a, b, n) {
  h <- (b - a) / n
  inner <- f(a + h * seq_len(n - 1))
  h * (sum(inner) + (f(a) + f(b)) / 2)
}
bell <- function(x) exp(-x^2 / 2)
for (n in c(4, 8, 16)) {
  message("n = ", n, ": ", trapezoid(bell, 0, 2, n))
}
trapezoid(log, 1, 5, 20)
