from statistics import mean, stdev

x = [2.5, 3.5, 9, 4]
centre = mean(x)
ratio = stdev(x) / centre
print("The centre is", centre)
