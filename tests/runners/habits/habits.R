Scripts for test_observed_output.py. The numbers that they show are sevenths.

## autoprint and invisible values
x <- 1 / 7
x # shows
(y <- x * 2) # shows
invisible(x * 3)
f <- function() invisible(x)
f()
(f()) # shows
if (x > 0) x * 4 # shows
for (i in 1:2) x
list(a = x, b = list(y)) # shows
NULL
c(a = x, b = y) |> rev() # shows
## printers
x <- c(1, 2) / 7
print(x, digits = 3) # shows
cat("a:", x, "b:", x[1] * 3, "\n", sep = " ") # shows
message("c: ", x[2]) # shows
writeLines(paste("d:", x[1])) # shows
writeLines(text = format(x), con = stderr()) # shows
print(data.frame(x)) # shows
y <- print(x[1]) # shows
stopifnot(identical(y, x[1]), is.null(cat("")), !withVisible(print("a"))$visible)
## formatters
x <- 22 / 7
print(format(x, nsmall = 2)) # shows
noquote(format(x * 2, digits = 3)) # shows
print(noquote(sprintf("%.3f", x))) # shows
cat(formatC(x, format = "f", digits = 2), prettyNum(x * 3), toString(x * 1:2), "\n") # shows
line <- paste0("mean: ", format(x), ", sd: ", sprintf("%5.2f", x * 4))
cat(line, "\n") # shows
## sprintf
a <- 1 / 7
b <- 2 / 7
sprintf("%.2f%% of %.3f", a, b) # shows
sprintf("%2$.3f then %1$s and %2$.2f", a, b) # shows
sprintf("%*.3f and %.4f", 8L, a, b) # shows
cat(sprintf("%s: %.3f\n", c("a", "b"), c(a, b))) # shows
## lines in functions and compiled loops
report <- function(x) {
  y <- x * 2
  if (y > 0) {
    cat("y:", y, "\n") # shows
  }
  print(x) # shows
}
brief <- function(x) print(x * 3) # shows
for (i in 1:3) {
  z <- i / 7
  report(z)
  print(z) # shows
  brief(z)
}
invisible(sapply(1:2, function(i) {
  i <- i / 7
  print(i) # shows
}))
tryCatch({
  print(1 / 7) # shows
  stop("no")
}, error = function(e) {
  print(2 / 7) # shows
})
## printers by another route
x <- c(1, 2) / 7
base::print(x) # shows
base::cat(x, "\n") # shows
do.call(cat, list("x:", x[1], x * 2, "\n")) # shows
do.call("print", list(x)) # shows
invisible(sapply(x, print)) # shows
invisible(Map(cat, x, "\n")) # shows
say <- function(...) cat(..., "\n") # shows
say("x:", x)
p <- print
p(x) # shows
## S3 methods
money <- function(x) structure(list(amount = x), class = "money")
format.money <- function(x, ...) paste("EUR:", format(x$amount * 2))
toString.money <- function(x, ...) paste("about", x$amount * 3)
print.money <- function(x, ...) {
  cat(format(x), "\n") # shows
  invisible(x)
}
m <- money(1 / 7)
m
print(m)
toString(m) # shows
twice <- structure(1 / 7, class = "twice")
format.twice <- function(x, ...) paste("twice:", unclass(x) * 2)
cat(format(twice), "\n") # shows
## S3 methods that are local or registered
main <- function() {
  print.inner <- function(x, ...) cat(deparse(substitute(x)), x$a * 2, "\n") # shows
  mine <- structure(list(a = 1 / 7), class = "inner")
  stopifnot(startsWith(capture.output(print(mine)), "mine"))
  print(mine)
}
main()
.S3method("print", "outer", function(x, ...) cat(x$a * 3, "\n")) # shows
structure(list(a = 1 / 7), class = "outer")
## NextMethod
print.noted <- function(x, ...) {
  cat("A table\n")
  NextMethod()
}
d <- structure(data.frame(a = 1:2 / 7), class = c("noted", "data.frame"))
d # shows
print(d) # shows
## S4 methods
setClass("P", representation(x = "numeric"))
setMethod("show", "P", function(object) cat("P:", object@x * 2, "\n")) # shows
p <- new("P", x = 1 / 7)
p
print(p)
show(p)
setMethod("toString", "P", function(x, ...) paste("P is", x@x * 3))
toString(p) # shows
setMethod("print", "P", function(x, ...) cat("printed:", x@x * 4, "\n")) # shows
print(p)
print(5 / 7) # shows
setGeneric("format")
setMethod("format", "P", function(x, ...) format(x@x * 6))
cat(format(p), "\n") # shows
## reference classes
Account <- setRefClass("Account", fields = list(sum = "numeric"), methods = list(
  show = function() cat("Sum:", sum, "\n"), # shows
  add = function(x) {
    sum <<- sum + x
    invisible(.self)
  }
))
a <- Account$new(sum = 1 / 7)
a
a$add(1 / 7)
print(a)
## a package that masks print
suppressMessages(library(Matrix))
x <- 1:2 / 7
print(x) # shows
for (i in 1:2) {
  print(x[i]) # shows
}
print(Matrix(x, 2, 1)) # shows
setClass("P", representation(x = "numeric"))
setMethod("print", "P", function(x, ...) cat(x@x * 4, "\n")) # shows
print(new("P", x = 1 / 7))
## data.table
library(data.table)
d <- data.table(a = 1:2)
d[, b := a / 7]
d[, b] # shows
d[, b := b * 2][] # shows
d # shows
## glue and pipes
library(glue)
library(magrittr)
x <- 1 / 7
glue("x is {x}, twice that is {x * 2}") # shows
print(glue::glue("y is {y}", y = x * 3)) # shows
f <- function(z) message(glue("z is ", "{z}")) # shows
f(x * 4)
x %>% sum(1) %>% print() # shows
## sink and capture.output
x <- 1 / 7
text <- capture.output(print(x), cat(x * 2), x * 3)
stopifnot(length(text) == 2)
sink("kept.txt")
x
cat(x * 2, "\n")
message("x: ", x * 3) # shows
sink()
sink("both.txt", split = TRUE)
x * 4 # shows
print(x * 5) # shows
sink()
cat(x, "\n", file = "other.txt")
## messages under handlers
x <- 1 / 7
suppressMessages(message("a: ", x))
caught <- tryCatch(message("b: ", x), message = function(m) "caught")
withCallingHandlers(message("c"), message = function(m) {
  cat("logged:", x * 2, "\n") # shows
  invokeRestart("muffleMessage")
})
tryCatch(stop("no"), error = function(e) message(e$message, ": ", x * 3)) # shows
print(x * 4) # shows
## files left open
con <- file("open.txt", "w")
writeLines(format(1 / 7), con)
sink("sunk.txt")
print(2 / 7)
## a sourced file
source("helper.R") # shows
report(3 / 7) # shows
## other printers, in their order
x <- 1:2 / 7
for (i in 1:2) {
  write(x[i], stdout()) # shows
  print(x[i] * 3) # shows
}
print.default(x) # shows
dput(x) # shows
## a value that changes after it is shown
x <- c(1, 2) / 7
print(x) # shows
x[1] <- 3 / 7
x # shows
