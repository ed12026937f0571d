from math import sqrt
from statistics import NormalDist

wins, trials, null = 118, 200, 0.52
z_stat = (wins / trials - null) / sqrt(null * (1 - null) / trials)
p_value = 2 * (1 - NormalDist().cdf(abs(z_stat)))
print("z =", round(z_stat, 3))
print("p =", p_value)  # extra
for level in [0.1, 0.05, 0.01]:
    if p_value < level:
        print("Reject the null")
    else:
        print("Keep the null")
