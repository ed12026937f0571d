import csv
from statistics import mean

with open("weather.csv") as f:
    days = list(csv.DictReader(f))
temps = [float(d["temp"]) for d in days]
winds = [float(d["wind"]) for d in days]
with open("report.txt", "w") as out:
    out.write(f"Days: {len(days)}\n")
    out.write(f"Warmest: {max(temps):.1f}\n")
    out.write(f"Mean wind: {mean(winds):.2f}\n")
    for d, speed in zip(days, winds, strict=True):
        if speed > 28:
            out.write(f"{d['day']} gusts at {speed / 3.6:.1f} m/s\n")
