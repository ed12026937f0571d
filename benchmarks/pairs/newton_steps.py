def f(x):
    return x**3 - 2 * x - 5


def slope(x):
    return 3 * x**2 - 2


guess = 4
while True:
    delta = f(guess) / slope(guess)
    guess -= delta
    print(guess)
    if abs(delta) < 0.001:
        break
