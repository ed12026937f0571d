from datetime import date, timedelta

sent = [date(2024, 1, 15), date(2024, 2, 27), date(2024, 6, 30), date(2024, 12, 9)]
settled = [date(2024, 2, 20), date(2024, 3, 11), date(2024, 8, 14), date(2025, 1, 8)]
deadlines = [d + timedelta(days=30) for d in sent]
print(deadlines)
overdue = [(p - d).days for p, d in zip(settled, deadlines, strict=True)]
print("Days late:", overdue)
print("Fees:", sum(max(n, 0) for n in overdue) * 2.5)
print((max(settled) + timedelta(days=14)).strftime("%d/%m/%Y"))
