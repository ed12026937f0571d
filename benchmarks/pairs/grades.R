grade <- function(mark) {
  if (mark >= 85) "distinction" else if (mark >= 70) "merit" else if (mark >= 50) "pass" else "fail"
}
exam <- c(91, 48, 70, 66, 84, 50, 35)
coursework <- c(80, 52, 70, 78, 88, 50, 66)
final <- (3 * exam + coursework) / 4
for (mark in final) cat(grade(mark), "\n")
if (mean(final) > 64) {
  cat("The class met its target\n")
} else {
  cat("The class missed its target\n")
}
