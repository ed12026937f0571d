x <- c(3.5, 1.25, 8, 4.75)
total <- 0
for (i in 1:400) {
  weight <- if (i > 390) 0.5 else 1.5
  total <- total + sum(x) * weight / i
  print(total)
}
max(x) / total
