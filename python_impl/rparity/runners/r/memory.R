# A table that the user holds in memory, as the script's own reader would have read it.
# `found` is where it may be written, and its number.

# Such a table has no dialect, so these options do not apply to it.
dialect_options <- c("header", "sep", "dec", "quote", "encoding", "fileEncoding", "strip.white")

from_memory <- function(found, name, reader, ...) {
  table <- state$tables[[as.integer(found[[2L]])]]
  from_utils <- any(name == table_readers$utils)
  simple <- sum(...names() %in% c(dialect_options, "check.names", "stringsAsFactors")) == ...length()
  if (from_utils && simple) return(as_read(table, ...))
  if (grepl("xls|excel", name)) return(if (name == "read.xlsx") table else tibble::as_tibble(table))
  call <- as.call(c(reader, found[[1L]], list(...)))
  options <- as.list(match.call(reader, call))[-(1:2)]
  if (from_utils) options <- as.list(match.call(utils::read.table, as.call(c(reader, "", options))))[-(1:2)]
  header <- c(options[["header"]], options[["col_names"]], TRUE)[[1L]]
  headless <- !isTRUE(as.logical(header)) && header != "auto"
  if (is.character(attr(table, "row.names")) && length(options[["row.names"]]) == 1L) {
    table <- cbind(row = rownames(table), table)
  }
  options[c(dialect_options, "delim")] <- NULL
  write_table(table, found[[1L]], !headless || isTRUE(options[["skip"]] > 0))
  if (from_utils || name == "fread") options$header <- !headless
  reader <- if (from_utils) utils::read.csv else if (name == "fread") reader else readr::read_csv
  unpatched(do.call(reader, c(found[[1L]], options), quote = TRUE))
}

# `make.names` is slow, and run after run has the same columns.
syntactic <- function(names) {
  if (!identical(state$columns[[1L]], names)) state$columns <- list(names, make.names(names, unique = TRUE))
  state$columns[[2L]]
}

as_read <- function(table, check.names = TRUE, stringsAsFactors = NA, header = TRUE, ...) {
  if (!header) attr(table, "names") <- paste0("V", seq_along(table))
  if (check.names) attr(table, "names") <- syntactic(attr(table, "names"))
  if (is.na(stringsAsFactors)) return(table)
  for (i in which(vapply(table, if (stringsAsFactors) is.character else is.factor, NA))) {
    table[[i]] <- if (stringsAsFactors) factor(table[[i]]) else as.character(table[[i]])
  }
  table
}

# The path to read. A table held in memory is first written out.
as_file <- function(found) {
  if (length(found) < 2L) return(found)
  write_table(state$tables[[as.integer(found[[2L]])]], found[[1L]])
  found[[1L]]
}

write_table <- function(table, path, header = TRUE) {
  columns <- unname(lapply(table, function(x) if (is.double(x) && !is.object(x)) exact_text(x) else field(x)))
  lines <- c(if (header) paste(field(names(table)), collapse = ","), do.call(paste, c(columns, sep = ",")))
  unpatched(writeLines(lines, path))
}

# Quoted only where it must be: `colClasses = "numeric"` refuses a number in quotes.
field <- function(x) {
  text <- as.character(x)
  special <- grepl("[\",\r\n]|^ | $", text)
  replace(text, special, paste0("\"", gsub("\"", "\"\"", text[special], fixed = TRUE), "\""))
}

# The shortest text from which R reads back each bit.
exact_text <- function(x) {
  text <- sprintf("%.15g", x)
  for (format in c("%.17g", "%a")) {
    lost <- is.finite(x) & suppressWarnings(as.numeric(text)) != x
    text[lost] <- sprintf(format, x[lost])
  }
  text
}
