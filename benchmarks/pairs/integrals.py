import math


def trapezoid(func, left, right, pieces):
    width = (right - left) / pieces
    inside = sum(func(left + width * i) for i in range(1, pieces))
    return width * (inside + (func(left) + func(right)) / 2)


def bell(x):
    return math.exp(-(x**2) / 2)


def main():
    for n in (4, 8, 16):
        print(f"{n} pieces:", end=" ")  # extra
        print(f"{trapezoid(bell, 0, 2, n):.8f}")
    print(trapezoid(math.log, 1, 5, 20))


if __name__ == "__main__":
    main()
