values = [3.5, 1.25, 8, 4.75]
running = 0
for k in range(1, 401):
    w = 0.5 if k > 390 else 1.5
    running += sum(values) * w / k
    print(running)
share = max(values) / running
print("share:", share)
