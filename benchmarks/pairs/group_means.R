s <- read.csv("sales.csv")
s$profit <- s$units * (s$price - s$cost)
aggregate(profit ~ region, data = s, FUN = mean)
tapply(s$units, s$product, sum)
by_product <- tapply(s$price, s$product, max)
by_product
table(s$region)
sort(tapply(s$profit, s$product, sum), decreasing = TRUE)
