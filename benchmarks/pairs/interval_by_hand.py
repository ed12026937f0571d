import math
import statistics

sample = [12.1, 11.4, 13.8, 12.9, 10.7, 12.4, 13.1, 11.9, 12.65]
size = len(sample)
average = statistics.mean(sample)
print(f"average: {average}\n")
error = statistics.stdev(sample) / math.sqrt(size)
print(f"error: {error}\n")
critical = statistics.NormalDist().inv_cdf(0.975)
print(f"critical: {critical}\n")  # extra
lower = average - critical * error
upper = average + critical * error
print(f"lower: {lower}\n")
print(f"upper: {upper}\n")
