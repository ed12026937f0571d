import statistics

scores = [61, 74, 58, 90, 83, 67]
print(f"Mean {statistics.mean(scores):.2f}, standard deviation {statistics.stdev(scores):.2f}")
