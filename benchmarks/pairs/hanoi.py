def solve(disks, source, target, spare):
    if disks == 0:
        return 0
    first = solve(disks - 1, source, spare, target)
    print(f"Move disk {disks} from {source} to {target}")
    return first + 1 + solve(disks - 1, spare, target, source)


count = solve(3, "A", "C", "B")
print(f"{count} moves in all")
