# The two-sample t-test: do plants grow taller in the sun?
plants <- read.csv("../plants.csv")
sun <- plants$Height[plants$Light == "sun"]
shade <- plants$Height[plants$Light == "shade"]

mean(sun) - mean(shade)
t.test(sun, shade)
