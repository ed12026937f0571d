import csv

well, ill, immune = 990, 10, 0
with open("sir.csv", "w", newline="") as f:
    writer = csv.writer(f)
    writer.writerow(["day", "S", "I", "R"])
    for t in range(1, 26):
        new_cases = 0.35 * well * ill / 1000
        cured = 0.1 * ill
        well -= new_cases
        ill += new_cases - cured
        immune += cured
        writer.writerow([t, well, ill, immune])
print("done")  # extra
