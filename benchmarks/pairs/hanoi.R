hanoi <- function(n, from, to, via) {
  if (n == 0) return(0)
  before <- hanoi(n - 1, from, via, to)
  cat("Move disk", n, "from", from, "to", to, "\n")
  before + 1 + hanoi(n - 1, via, to, from)
}
moves <- hanoi(3, "A", "C", "B")
cat("Moves:", moves, "\n")
