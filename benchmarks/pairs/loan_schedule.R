balance <- 12000
rate <- 0.065 / 12
months <- 18
payment <- balance * rate / (1 - (1 + rate)^-months)
cat(sprintf("Payment: %.2f\n", payment))
for (m in 1:12) {
  interest <- balance * rate
  balance <- balance + interest - payment
  cat(sprintf("%2d %8.2f %10.2f\n", m, interest, balance))
}
