w <- read.csv("weather.csv")
temp <- w$temp
level <- temp[1]
for (t in temp[-1]) level <- 0.3 * t + 0.7 * level
level
weekly <- sapply(7:length(temp), function(i) mean(temp[(i - 6):i]))
round(head(weekly, 5), 2)
sum(diff(temp) > 0)
