"""A port of r_reference/upper_confidence_bound.R with one common fault. It even scores higher."""

import math

import matplotlib.pyplot as plt
import pandas as pd

dataset = pd.read_csv("Ads_CTR_Optimisation.csv")
rewards = dataset.to_numpy()

N = 10000
d = 10
ads_selected = []
numbers_of_selections = [0] * d
sums_of_rewards = [0] * d
total_reward = 0
for n in range(N):
    ad = 0
    max_upper_bound = 0
    for i in range(d):
        if numbers_of_selections[i] > 0:
            average_reward = sums_of_rewards[i] / numbers_of_selections[i]
            delta_i = math.sqrt(3 / 2 * math.log(n) / numbers_of_selections[i])
            upper_bound = average_reward + delta_i
        else:
            upper_bound = math.inf
        if upper_bound > max_upper_bound:
            max_upper_bound = upper_bound
            ad = i
    ads_selected.append(ad)
    numbers_of_selections[ad] += 1
    reward = rewards[n, ad]
    sums_of_rewards[ad] += reward
    total_reward += reward

plt.hist(ads_selected)
plt.title("Histogram of ads selections")
plt.show()
