x <- c(2.5, 3.5, 9, 4)
halve <- function() total <<- total / 2
total <- sum(x) / 3
print(total)
halve()
