x <- c(2.5, 3.5, 9, 4)
ratio <- if (require(ggthemes)) sd(x) / mean(x) else 0
