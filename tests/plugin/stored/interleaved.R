zero <- 0
for (i in 1:2) {
  cat("Round", i, "of", c(a = i / 7, b = NA), "\n")
  print(list(i))
}
zero <- -0
zero
zero <- 0
