import csv

with open("students.csv") as f:
    rows = list(csv.DictReader(f))
guess = [float(row["score"]) > 63 for row in rows]
truth = [int(row["passed"]) == 1 for row in rows]
hits = sum(g and t for g, t in zip(guess, truth, strict=True))
p = hits / sum(guess)
r = hits / sum(truth)
print(f"precision = {p:.4f}")
print(f"recall    = {r:.4f}")
print(f"f1 score  = {2 * p * r / (p + r):.4f}")
