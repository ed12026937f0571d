main <- function() {
  x <- c(2.5, 3.5, 9, 4)
  total <- sum(x^2)
  cat("Total:", total, "\n")
  print(sqrt(total) / 3)
}
main()
