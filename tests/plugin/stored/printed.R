# Version 1 holds all that this shows.
library(stats)
x <- c(2.5, 3.5, 9, 4)
head(x)
centre <- mean(x)
centre
cat("Spread:", sd(x), "\n")
print(paste("Largest:", max(x) / 7))
sprintf("%.2f", 1) -> label
(ratio <- centre / median(x) / nchar(label))
suppressWarnings(var(x))
note <- function() done <- TRUE
note()
hist(x)
