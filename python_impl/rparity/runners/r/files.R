# Reads and writes go where files.py says.

ask_files <- function(verb, path) ask_python(c(verb, enc2utf8(path)))

is_script_path <- function(path) {
  state$running && is.character(path) && length(path) == 1L && !is.na(path) && nzchar(path) &&
    !grepl("\n", path, fixed = TRUE) && !any(startsWith(path, state$r_folders))
}

table_readers <- list(
  utils = c("read.csv", "read.csv2", "read.delim", "read.delim2", "read.table"),
  readr = c("read_csv", "read_csv2", "read_tsv", "read_delim"),
  data.table = "fread", readxl = c("read_excel", "read_xlsx"), openxlsx = "read.xlsx"
)
# A table held in memory has no dialect, so these options do not apply to it.
dialect_options <- c("header", "sep", "dec", "quote", "encoding", "fileEncoding", "strip.white")

patch_files <- function() {
  state$r_folders <- c(R.home(), R.home("share"), .libPaths(), tempdir(), "/dev/null")
  for (package in names(table_readers)) for (name in table_readers[[package]]) {
    patch(package, name, function(original) table_reader(original))
  }
  for (name in c("file", "gzfile")) patch("base", name, function(original) {
    function(description = "", open = "", ...) original(connection_path(description, open), open, ...)
  })
  # `parse(text = )` opens the console too, but never reads it.
  patch("base", "stdin", function(original) function() {
    if (identical(sys.function(-1L), parse)) original() else refuse_prompt("stdin")
  })
  patch("base", "file.choose", function(original) function(...) {
    if (state$choosing) "file.choose.csv" else refuse_prompt("file.choose")
  })
  patch("base", "file.exists", function(original) function(...) {
    paths <- c(...)
    found <- original(...)
    for (i in which(!found)) found[[i]] <- is_script_path(paths[[i]]) && length(ask_files("exists", paths[[i]]))
    found
  })
  patch("base", "setwd", function(original) function(dir) {
    try(ask_files("folder", path.expand(dir)), silent = TRUE)
    adapt(state$line, "setwd() was skipped")
    invisible(getwd())
  })
  patch("base", "source", function(original) function(file, local = FALSE, ...) {
    env <- if (is.environment(local)) local else if (local) parent.frame() else globalenv()
    if (missing(file) || !is_script_path(file)) return(original(file, local = env, ...))
    source_file(file, env)
  })
}

connection_path <- function(path, mode) {
  if (identical(path, "stdin")) refuse_prompt("file(\"stdin\")")
  if (!is_script_path(path) || state$reading) return(path)
  if (grepl("^w", mode)) return(ask_files("write", path))
  # Without a mode the script may still write, so it gets a copy.
  if (grepl("^a|\\+", mode)) return(ask_files("update", path))
  found <- as_file(ask_files("read", path))
  if (nzchar(mode) || found == path) return(found)
  copy <- ask_files("write", path)
  if (copy != found) file.copy(found, copy)
  copy
}

table_reader <- function(original) {
  from_utils <- identical(environment(original), asNamespace("utils"))
  function(file, ..., path, input) {
    if (state$reading) return(if (missing(file)) original(...) else original(file, ...))
    if (missing(file) && missing(path) && missing(input)) return(original(...))
    state$choosing <- length(state$tables) > 0L
    asked <- if (!missing(file)) file else if (!missing(path)) path else input
    state$choosing <- FALSE
    if (inherits(asked, "url")) asked <- summary(asked)$description
    if (!is_script_path(asked)) return(original(asked, ...))
    found <- ask_files("table", asked)
    direct <- length(found) > 1L && from_utils && sum(...names() %in% c(
      dialect_options, "check.names", "stringsAsFactors")) == ...length()
    state$reading <- TRUE
    on.exit(state$reading <- FALSE)
    if (length(found) == 1L && !file.exists(found) && !grepl("://", found, fixed = TRUE)) {
      stop("cannot open file '", asked, "'. Give the table with --data (data= in Python).", call. = FALSE)
    }
    table <- if (direct) as_read(state$tables[[as.integer(found[[2L]])]], ...) else original(as_file(found), ...)
    state$shapes[[asked]] <- dim(table)
    table
  }
}

as_read <- function(table, check.names = TRUE, stringsAsFactors = FALSE, ...) {
  if (check.names) attr(table, "names") <- make.names(names(table), unique = TRUE)
  if (stringsAsFactors) for (i in which(vapply(table, is.character, NA))) table[[i]] <- factor(table[[i]])
  table
}

# The path to read. A table held in memory is first written out, so that R reads back each bit.
as_file <- function(found) {
  if (length(found) == 1L) return(found)
  table <- state$tables[[as.integer(found[[2L]])]]
  is_text <- !vapply(table, function(x) is.numeric(x) || is.logical(x), NA)
  table[] <- lapply(table, function(x) {
    if (!is.double(x) || is.object(x)) return(x)
    text <- sprintf("%.17g", x)
    ifelse(is.finite(x) & suppressWarnings(as.numeric(text)) != x, sprintf("%a", x), text)
  })
  reading <- state$reading
  state$reading <- TRUE
  dir.create(dirname(found[[1L]]), showWarnings = FALSE)
  utils::write.csv(table, found[[1L]], row.names = FALSE, quote = which(is_text))
  state$reading <- reading
  found[[1L]]
}

source_file <- function(file, env) {
  if (!file.exists(file)) stop("cannot source '", file, "': no such file", call. = FALSE)
  text <- sub("^\ufeff", "", readLines(file, warn = FALSE, encoding = "UTF-8"), useBytes = TRUE)
  script <- state$script
  first_site <- length(script$sites) + length(state$sites)
  sourced <- read_script(text, file, script$sizes, script$traced, first_site)
  mark <- function(site) `[<-`(site, c("file", "statement"), list(basename(file), state$statement - 1L))
  state$sites <- c(state$sites, lapply(sourced$sites, mark))
  state$resized <- c(state$resized, sourced$resized)
  value <- NULL
  for (statement in sourced$statements) value <- eval(statement$code, env)
  invisible(list(value = value, visible = FALSE))
}
