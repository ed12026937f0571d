def band(mark):
    if mark >= 85:
        return "distinction"
    if mark >= 70:
        return "merit"
    return "pass" if mark >= 50 else "fail"


exams = [91, 48, 70, 66, 84, 50, 35]
essays = [80, 52, 70, 78, 88, 50, 66]
marks = [(3 * a + b) / 4 for a, b in zip(exams, essays, strict=True)]
for m in marks:
    print(band(m))
if sum(marks) / len(marks) > 64:
    print("The class met its target")
else:
    print("The class missed its target")
