def main():
    x = [2.5, 3.5, 9, 4]
    total = sum(v**2 for v in x)
    print("Total:", total)
    print(total**0.5 / 3)


main()
