"""Correct ports of the lessons in several styles, in which the tests plant faults."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
UCB_R = ROOT / "r_reference" / "upper_confidence_bound.R"
RANDOM_R = ROOT / "r_reference" / "random_selection.R"
THOMPSON_R = ROOT / "r_reference" / "thompson_sampling.R"

UCB = """\
import math
import numpy as np
import pandas as pd
table = pd.read_csv("Ads_CTR_Optimisation.csv").to_numpy()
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
            delta_i = math.sqrt(3 / 2 * math.log(n + 1) / numbers_of_selections[i])
            upper_bound = average_reward + delta_i
        else:
            upper_bound = 1e400
        if upper_bound > max_upper_bound:
            max_upper_bound = upper_bound
            ad = i
    ads_selected.append(ad)
    numbers_of_selections[ad] += 1
    reward = table[n, ad].item()
    sums_of_rewards[ad] += reward
    total_reward += reward
"""

VECTORISED = """\
import math
import numpy as np
rewards = np.loadtxt("ads.csv", delimiter=",", skiprows=1, ndmin=2)
rounds, arms = rewards.shape
pulls, earned = np.zeros(arms), np.zeros(arms)
chosen = np.empty(rounds, dtype=int)
for t in range(rounds):
    with np.errstate(all="ignore"):
        bonus = np.sqrt(1.5 * math.log(t + 1) / pulls)
        score = np.where(pulls > 0, earned / pulls + bonus, np.inf)
    arm = int(np.argmax(score))
    chosen[t] = arm
    pulls[arm] += 1
    earned[arm] += rewards[t, arm]
gain = earned.sum()
"""

SENTINEL = UCB.replace("1e400", "1e9")

CLASS_BASED = """\
import csv
import math

class Agent:
    def __init__(self, arms):
        self.counts = [0] * arms
        self.sums = [0.0] * arms
        self.history = []
        self.total = 0

    def bound(self, arm, t):
        if not self.counts[arm]:
            return math.inf
        average_reward = self.sums[arm] / self.counts[arm]
        delta_i = math.sqrt(3 / 2 * math.log(t) / self.counts[arm])
        return average_reward + delta_i

    def play(self, t, row):
        arm = max(range(len(row)), key=lambda a: self.bound(a, t))
        self.history.append(arm)
        self.counts[arm] += 1
        self.sums[arm] += row[arm]
        self.total += row[arm]

if __name__ == "__main__":
    with open("data/clicks.csv") as file:
        rows = [[float(x) for x in row] for row in list(csv.reader(file))[1:]]
    agent = Agent(len(rows[0]))
    for t, row in enumerate(rows, 1):
        agent.play(t, row)
"""

THOMPSON = """\
import random
import numpy as np
import pandas as pd
table = pd.read_csv("Ads_CTR_Optimisation.csv").to_numpy()
N = 10000
d = 10
ads_selected = []
numbers_of_rewards_1 = [0] * d
numbers_of_rewards_0 = [0] * d
total_reward = 0
for n in range(N):
    ad = 0
    max_random = 0
    for i in range(d):
        random_beta = random.betavariate(numbers_of_rewards_1[i] + 1, numbers_of_rewards_0[i] + 1)
        if random_beta > max_random:
            max_random = random_beta
            ad = i
    ads_selected.append(ad)
    reward = table[n, ad]
    if reward == 1:
        numbers_of_rewards_1[ad] += 1
    else:
        numbers_of_rewards_0[ad] += 1
    total_reward += reward
"""

RANDOM = """\
import random
import pandas as pd
table = pd.read_csv("Ads_CTR_Optimisation.csv").to_numpy()
N = 10000
d = 10
ads_selected = []
total_reward = 0
for n in range(N):
    ad = random.randrange(d)
    ads_selected.append(ad)
    total_reward += table[n, ad]
"""


def edited(code, *changes):
    """`changes` alternate between old and new text."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in code, old
        code = code.replace(old, new)
    return code


def line_of(code, text):
    [number] = [number for number, line in enumerate(code.split("\n"), 1) if text in line]
    return number
