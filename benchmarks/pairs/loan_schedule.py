owed = 12000
monthly_rate = 0.065 / 12
term = 18
instalment = owed * monthly_rate / (1 - (1 + monthly_rate) ** -term)
print(f"Monthly instalment: {instalment:.2f}")
print("month interest balance")  # extra
for month in range(1, 13):
    interest = owed * monthly_rate
    owed = owed + interest - instalment
    print(f"{month:5d} {interest:8.2f} {owed:10.2f}")
