# What one R expression reads, calls and uses as subscripts.

head_name <- function(e) {
  if (!is.call(e)) return("")
  f <- e[[1L]]
  if (is.call(f) && head_name(f) %in% c("::", ":::", "$")) f <- f[[3L]]
  if (is.symbol(f) || is.character(f)) as.character(f) else ""
}

# The places of a call's arguments, without the empty ones in `x[i, ]`.
argument_places <- function(e) {
  places <- seq_along(e)[-1L]
  places[vapply(places, function(i) !identical(e[[i]], quote(expr = )), NA)]
}

arguments <- function(e) lapply(argument_places(e), function(i) e[[i]])

is_assignment <- function(e) head_name(e) %in% c("<-", "=", "<<-") && length(e) == 3L

facts_of <- function(e) {
  reads <- calls <- subscripts <- character()
  visit <- function(e) {
    if (is.symbol(e)) reads <<- c(reads, as.character(e))
    if (!is.call(e)) return()
    name <- head_name(e)
    calls <<- c(calls, name)
    parts <- arguments(e)
    if (name %in% c("[", "[[")) subscripts <<- c(subscripts, unlist(lapply(parts[-1L], bare_subscript)))
    if (name %in% c("$", "@")) parts <- parts[1L]
    if (name %in% c("::", ":::")) parts <- NULL
    if (name == "function") parts <- list(e[[3L]])
    for (part in parts) visit(part)
  }
  visit(e)
  list(reads = setdiff(reads, c("T", "F", "pi")), calls = unique(calls), subscripts = subscripts)
}

# `i`, `-i` and `picks[n]` hold positions. `i + 1` and `1:i` say nothing about `i`.
bare_subscript <- function(e) {
  if (is.symbol(e)) return(as.character(e))
  name <- head_name(e)
  if (name == "cbind") return(unlist(lapply(arguments(e), bare_subscript)))
  if (name %in% c("[", "[[", "(") || (name == "-" && length(e) == 2L)) bare_subscript(e[[2L]])
}

# The variables whose values `e` holds as they are, or NULL if it computes any part.
copied <- function(e) {
  if (is.symbol(e)) return(as.character(e))
  if (head_name(e) %in% c("sapply", "vapply", "lapply", "replicate") && length(e) > 2L) {
    e <- e[[3L]]
    while (head_name(e) %in% c("function", "{")) e <- e[[if (head_name(e) == "{") length(e) else 3L]]
    return(copied(e))
  }
  keeps <- c("c", "append", "as.integer", "as.numeric", "unlist", "(", "return", "invisible",
             "factor", "as.factor", "unname")
  bundles <- c("list", "data.frame", "structure", "cbind", "rbind")
  if (!head_name(e) %in% c(keeps, bundles)) return(NULL)
  parts <- lapply(arguments(e), copied)
  if (head_name(e) %in% keeps && any(vapply(parts, is.null, NA))) return(NULL)
  as.character(unlist(parts))
}

# `x$a[i]` gives the variable `x`, the field `a`, and the expressions between brackets.
target_of <- function(e) {
  field <- NULL
  brackets <- list()
  while (is.call(e)) {
    if (head_name(e) == "$") field <- as.character(e[[3L]])
    if (head_name(e) %in% c("[", "[[")) brackets <- c(brackets, arguments(e)[-1L])
    e <- e[[2L]]
  }
  list(name = as.character(e), field = field, brackets = as.call(c(quote(c), brackets)))
}

printers <- c("print", "cat", "message", "writeLines", "write.csv")
formatters <- c("paste", "paste0", "sprintf", "format", "formatC", "as.character")

is_bare_value <- function(e) {
  statements <- c("{", "if", "for", "while", "repeat", "invisible", "source", "require", printers)
  is.call(e) && !is_assignment(e) && !head_name(e) %in% statements && !is_drawing(e) &&
    length(all.vars(e)) > 0L
}

# Sizes are literals where they count something, not in `log(n, 10)` or `round(x, 10)`.
size_calls <- c(":", "integer", "numeric", "double", "logical", "character", "vector", "rep", "seq",
                "seq_len", "sample", "sample.int", "matrix", "array", "head", "tabulate", "runif",
                "rnorm", "rbeta", "<", "<=")
