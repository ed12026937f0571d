r <- read.csv("reviews.csv")
words <- unlist(strsplit(tolower(r$text), " "))
length(words)
long <- words[nchar(words) > 3]
table(long)
mean(nchar(words))
liked <- r$text[r$stars >= 4]
sum(grepl("good", liked))
