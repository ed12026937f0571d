# Analysis of variance: does the fertiliser matter?
plants <- read.csv("../plants.csv")

tapply(plants$Height, plants$Fertiliser, mean)

model <- aov(Height ~ Fertiliser + Light, data = plants)
summary(model)
