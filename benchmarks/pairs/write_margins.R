s <- read.csv("sales.csv")
s$revenue <- s$units * s$price
s$margin <- (s$price - s$cost) / s$price
big <- s[s$revenue > 250 & s$region != "west", ]
big <- big[order(-big$revenue), ]
out <- big[, c("day", "product", "revenue", "margin")]
write.csv(out, "big_orders.csv", row.names = FALSE)
cat("Wrote", nrow(out), "rows\n")
