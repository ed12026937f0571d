# Makes each call in turn, from a seed or from a whole state. A call that R refuses gives "error".
calls <- list()
start <- NULL

# The word 0x80000000 is an integer NA, so states travel as doubles.
if (!is.null(start)) assign(".Random.seed", suppressWarnings(as.integer(start)), globalenv())

# A NaN from Python stands for NA.
as_na <- function(x) if (!is.null(x)) replace(x, is.na(x), NA)
sample_split <- function(y, split_ratio, group = NULL) {
  caTools::sample.split(as_na(y), split_ratio, as_na(group))
}

results <- lapply(calls, function(call) {
  tryCatch({
    result <- as.double(suppressWarnings(do.call(call$name, call$args)))
    replace(result, is.na(result), NaN) # rlike has one missing value
  }, error = function(e) "error")
})

state <- as.double(get(".Random.seed", globalenv()))
state[is.na(state)] <- -2^31
