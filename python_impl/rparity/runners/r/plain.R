# A plain script calls only functions that leave nothing behind but variables and the random seed.
# It can run in the worker itself. Any other script runs in a fork, which is ten times slower.

stateless <- c(
  "{", "(", "<-", "=", "<<-", "if", "for", "while", "repeat", "break", "next", "function", "return",
  "[", "[[", "$", "!", "&&", "||", "&", "|", ":", "+", "-", "*", "/", "^", "%%", "%/%", "%*%", "%in%",
  "==", "!=", "<", ">", "<=", ">=", "~",
  scan(what = "", quiet = TRUE, text = "
    abs all any anyNA append apply array as.character as.data.frame as.Date as.double as.factor
    as.integer as.list as.logical as.matrix as.numeric as.vector attr attributes ave beta c cat cbind
    ceiling character choose class coef colMeans colnames colSums complex cor cos cov crossprod cummax
    cummin cumprod cumsum cut data.frame data.matrix df diag diff dim dimnames double drop duplicated
    exp factor floor format gamma head identical ifelse integer invisible is.finite is.infinite is.na
    is.nan is.null is.numeric isTRUE lapply length lengths levels list lm log log10 log1p log2 logical
    ls mapply match matrix max mean median message min names nchar ncol NCOL nlevels nrow NROW numeric
    order outer paste paste0 pmax pmin predict print prod quantile range rank rbeta rbind rbinom read.csv
    read.csv2 read.delim read.table rep rep_len replicate rev rm RNGkind rnorm round rowMeans rownames rowSums
    runif sample sample.int sapply scale sd seq seq_along seq_len set.seed setdiff setNames sign sin
    solve sort split sprintf sqrt stop stopifnot structure subset sum suppressWarnings sweep switch t
    table tabulate tail tapply trunc try tryCatch typeof unique unlist unname vapply var vector warning
    which which.max which.min xor
  "),
  paste0(".rparity_", c("plot", "keep", "size", "adapt"))
)

is_plain <- function(statements) {
  # A long script would take longer to look through than to fork.
  if (length(all.names(as.expression(statements))) > 600L) return(FALSE)
  called <- passed <- assigned <- character()
  visit <- function(e) {
    if (is.symbol(e) || is.character(e)) passed <<- c(passed, as.character(e))
    if (!is.call(e)) return()
    name <- head_name(e)
    called <<- c(called, if (is.symbol(e[[1L]])) name else "eval")
    if (is_assignment(e)) assigned <<- c(assigned, target_name(e[[2L]]))
    parts <- arguments(e)
    # Only the arguments of a simple plot are run, and `cat` can write to a file.
    if (name == ".rparity_plot") parts <- parts[3L]
    if ("file" %in% names(e) && !startsWith(name, "read.")) called <<- c(called, "file")
    if (name == "function") parts <- c(arguments(as.call(c(quote(c), as.list(e[[2L]])))), list(e[[3L]]))
    if (name == "$") parts <- parts[1L]
    for (part in parts) visit(part)
  }
  for (statement in statements) visit(statement)
  used <- setdiff(c(called, setdiff(passed, assigned)), c(stateless, "", NA))
  packages <- parent.env(globalenv())
  !any(vapply(used[nchar(used, "bytes") < 100L], exists, NA, envir = packages, mode = "function"))
}
