import csv
from collections import Counter

with open("reviews.csv") as f:
    reviews = list(csv.DictReader(f))
tokens = [w for review in reviews for w in review["text"].lower().split()]
print(f"{len(tokens)} words")
counts = Counter(w for w in tokens if len(w) > 3)
print(dict(counts))
print(f"mean length {sum(len(w) for w in tokens) / len(tokens):.3f}")
liked = [review["text"] for review in reviews if int(review["stars"]) >= 4]
print("good:", sum("good" in text for text in liked))
