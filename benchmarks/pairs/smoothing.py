import csv

with open("weather.csv") as f:
    temps = [float(row["temp"]) for row in csv.DictReader(f)]
smooth = temps[0]
for value in temps[1:]:
    smooth = 0.3 * value + 0.7 * smooth
print(f"Smoothed level: {smooth:.4f}")
moving = [sum(temps[i - 7 : i]) / 7 for i in range(7, len(temps) + 1)]
print([round(m, 2) for m in moving[:5]])
print("Warmer days:", sum(temps[i] > temps[i - 1] for i in range(1, len(temps))))
