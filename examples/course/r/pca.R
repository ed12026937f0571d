# Principal components: four measurements in two dimensions
birds <- read.csv("../birds.csv")

pca <- prcomp(birds[, 1:4], scale. = TRUE)
pca$rotation
pca$sdev^2 / sum(pca$sdev^2)

scores <- pca$x[, 1:2]
plot(scores, col = factor(birds$Species))
