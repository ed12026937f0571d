d <- read.csv("students.csv")
x <- d[, c("hours", "sleep", "pretest", "score")]
pca <- prcomp(x, scale. = TRUE)
pca$sdev
share <- pca$sdev^2 / sum(pca$sdev^2)
cumsum(share)
pca$rotation[, 1:2]
biplot(pca)
