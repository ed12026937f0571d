x <- c(2.5, 3.5, 9, 4)
total <- sum(x) / 3
print(total)
write.csv(data.frame(half = x / 2), "halves.csv", row.names = FALSE)
