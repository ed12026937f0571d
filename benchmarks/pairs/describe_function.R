describe <- function(x, label) {
  m <- mean(x)
  s <- sqrt(sum((x - m)^2) / (length(x) - 1))
  cat(label, "\n")
  cat("  mean:", m, "\n")
  cat("  sd:", s, "\n")
  cat("  span:", max(x) - min(x), "\n")
}
before <- c(71.2, 68.5, 80.1, 77.3, 65.9, 73.4)
after <- c(69.8, 66.1, 76.5, 77.9, 63.2, 70.7)
describe(before, "Before")
describe(after, "After")
describe(before - after, "Loss")
