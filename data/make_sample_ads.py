"""Print the sample table: `python data/make_sample_ads.py > data/sample_ads.csv`."""

import random

# The lessons' own N and d, so that they run on it unedited.
ROUNDS = 10_000
CLICK_RATES = [0.06, 0.14, 0.03, 0.10, 0.18, 0.08, 0.30, 0.02, 0.12, 0.20]

# Python promises that random() gives the same numbers for a seed in every version.
generator = random.Random(1)

print(",".join(f"Ad {number}" for number in range(1, len(CLICK_RATES) + 1)))
for _ in range(ROUNDS):
    print(",".join("1" if generator.random() < rate else "0" for rate in CLICK_RATES))
