import csv

with open("reviews.csv") as f:
    codes = [row["code"] for row in csv.DictReader(f)]
prefixes = [code.split("-")[0] for code in codes]
numbers = [int(code.split("-")[1]) for code in codes]
print(sorted(set(prefixes)))
print("spread", max(numbers) - min(numbers))
slugs = [f"{p.lower()}_{n % 100}" for p, n in zip(prefixes, numbers, strict=True)]
print(slugs[:6])
print("AB codes:", sum(code.startswith("AB") for code in codes))
