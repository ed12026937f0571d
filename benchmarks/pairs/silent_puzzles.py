import math

smallest_multiple = math.lcm(*range(1, 13))
terms = [1, 2]
while terms[-1] + terms[-2] < 5000:
    terms.append(terms[-1] + terms[-2])
even_total = sum(t for t in terms if t % 2 == 0)
numbers = range(1, 41)
square_gap = sum(numbers) ** 2 - sum(k**2 for k in numbers)
multiples = sum(k for k in numbers if k % 3 == 0 or k % 5 == 0)
