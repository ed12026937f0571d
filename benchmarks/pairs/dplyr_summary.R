library(dplyr)
sales <- read.csv("sales.csv")
sales %>%
  filter(units > 2) %>%
  mutate(revenue = units * price) %>%
  group_by(region) %>%
  summarise(orders = n(), total = sum(revenue), typical = median(price)) %>%
  arrange(desc(total))
