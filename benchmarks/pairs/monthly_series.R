s <- read.csv("sales.csv")
s$day <- as.Date(s$day)
s$month <- format(s$day, "%Y-%m")
monthly <- tapply(s$units * s$price, s$month, sum)
monthly
cumsum(monthly)
gaps <- as.numeric(diff(s$day))
mean(gaps)
sum(s$units[s$day >= as.Date("2023-04-01")])
