r <- read.csv("reviews.csv")
prefix <- sub("-.*", "", r$code)
number <- as.integer(sub(".*-", "", r$code))
sort(unique(prefix))
max(number) - min(number)
ids <- paste0(tolower(prefix), "_", number %% 100)
ids[1:6]
sum(startsWith(r$code, "AB"))
