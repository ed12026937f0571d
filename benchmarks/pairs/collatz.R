steps <- function(n) {
  count <- 0
  while (n != 1) {
    n <- if (n %% 2 == 0) n / 2 else 3 * n + 1
    count <- count + 1
  }
  count
}
lengths <- sapply(1:60, steps)
max(lengths)
mean(lengths)
lengths[20:27]
