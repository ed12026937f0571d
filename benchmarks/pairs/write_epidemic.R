s <- 990; i <- 10; r <- 0
rows <- NULL
for (day in 1:25) {
  infected <- 0.35 * s * i / 1000
  recovered <- 0.1 * i
  s <- s - infected
  i <- i + infected - recovered
  r <- r + recovered
  rows <- rbind(rows, data.frame(day = day, S = s, I = i, R = r))
}
write.csv(rows, "sir.csv", row.names = FALSE)
