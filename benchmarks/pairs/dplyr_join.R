library(dplyr)
sales <- read.csv("sales.csv")
tax <- data.frame(product = c("chair", "desk", "lamp"), rate = c(0.07, 0.19, 0.12))
result <- sales %>%
  left_join(tax, by = "product") %>%
  mutate(due = units * price * rate) %>%
  filter(cost < 50) %>%
  group_by(region, product) %>%
  summarise(due = sum(due), largest = max(units), .groups = "drop")
