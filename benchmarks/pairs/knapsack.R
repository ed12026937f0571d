weights <- c(3, 4, 5, 9, 4, 2)
values <- c(31, 42, 47, 105, 44, 17)
capacity <- 13
best <- numeric(capacity + 1)
for (i in seq_along(weights)) {
  for (w in capacity:weights[i]) {
    best[w + 1] <- max(best[w + 1], best[w + 1 - weights[i]] + values[i])
  }
}
best
cat("Best value:", best[capacity + 1], "\n")
