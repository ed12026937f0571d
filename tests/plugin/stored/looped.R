x <- c(2.5, 3.5, 9, 4)
for (i in 1:3) print(sum(x) / (i + 5))
