w <- read.csv("weather.csv")
windy <- w[w$wind > 28, ]
lines <- c(
  sprintf("Days: %d", nrow(w)),
  sprintf("Warmest: %.1f", max(w$temp)),
  sprintf("Mean wind: %.2f", mean(w$wind)),
  sprintf("%s gusts at %.1f m/s", windy$day, windy$wind / 3.6)
)
writeLines(lines, "report.txt")
