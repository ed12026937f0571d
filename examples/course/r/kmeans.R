# k-means: find three groups of birds without their names
birds <- read.csv("../birds.csv")
x <- birds[, c("Wing", "Tail", "Mass")]

set.seed(29)
fit <- kmeans(x, centers = 3, nstart = 25)
fit$tot.withinss
clusters <- fit$cluster

plot(x$Wing, x$Mass, col = clusters)
