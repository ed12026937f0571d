# Reads and writes go where files.py says.

ask_files <- function(verb, path) {
  answer <- .C(ask_python, c(verb, path, ""))[[1L]]
  if (nzchar(answer[[1L]])) stop(answer[[1L]], call. = FALSE)
  answer[nzchar(answer)]
}

is_script_path <- function(path) {
  state$redirecting && is.character(path) && length(path) == 1L && !is.na(path) && nzchar(path) &&
    !grepl("\n", path, fixed = TRUE, useBytes = TRUE) && !any(startsWith(path, state$r_folders))
}

unpatched <- function(code) {
  was <- state$redirecting
  state$redirecting <- FALSE
  on.exit(state$redirecting <- was)
  code
}

# Each of the script's paths as `verb` answers it, and any other path as it is.
redirected <- function(verb, paths) {
  for (i in seq_along(paths)) {
    if (is_script_path(paths[[i]])) paths[[i]] <- c(as_file(ask_files(verb, paths[[i]])), paths[[i]])[[1L]]
  }
  paths
}

table_readers <- list(
  utils = c("read.csv", "read.csv2", "read.delim", "read.delim2", "read.table"),
  readr = c("read_csv", "read_csv2", "read_tsv", "read_delim"),
  data.table = "fread", readxl = c("read_excel", "read_xlsx"), openxlsx = "read.xlsx"
)
# A table held in memory has no dialect, so these options do not apply to it.
dialect_options <- c("header", "sep", "dec", "quote", "encoding", "fileEncoding", "strip.white")

patch_files <- function() {
  state$r_folders <- c(paste0(c(R.home(), R.home("share"), .libPaths()), "/"), tempdir(), "/dev/")
  for (package in names(table_readers)) for (name in table_readers[[package]]) {
    patch(package, name, table_reader)
  }
  for (name in c("file", "gzfile", "bzfile", "xzfile")) patch("base", name, function(original) {
    function(description = "", open = "", ...) original(connection_path(description, open), open, ...)
  })
  patch("base", "source", function(original) function(file, local = FALSE, ...) {
    env <- if (is.environment(local)) local else if (local) parent.frame() else globalenv()
    if (missing(file) || !is_script_path(file)) return(original(file, local = env, ...))
    source_file(file, env)
  })
  patch("utils", "download.file", function(original) function(url, destfile, ...) {
    table <- if (is_script_path(url)) as_file(ask_files("given", url))
    if (!length(table)) return(original(url, destfile, ...))
    copy <- redirected("write", destfile)
    unpatched(file.copy(table, copy, overwrite = TRUE))
    adapt(state$line, "download.file() was skipped")
    invisible(0L)
  })
  patch_folders()
  patch_changes()
}

patch_folders <- function() {
  patch("base", "file.exists", function(original) function(...) original(redirected("find", c(character(), ...))))
  patch("base", "dir.exists", function(original) function(paths) original(redirected("find", paths)))
  patch("base", "file.info", function(original) function(..., extra_cols = TRUE) {
    original(redirected("find", c(character(), ...)), extra_cols = extra_cols)
  })
  for (name in c("list.files", "dir")) patch("base", name, function(original) {
    function(path = ".", pattern = NULL, all.files = FALSE, full.names = FALSE, ...) {
      real <- if (is_script_path(path)) ask_files("list", path)
      if (!length(real)) return(original(path, pattern, all.files, full.names, ...))
      found <- unique(original(c(path, real), pattern, all.files, FALSE, ...))
      if (full.names) file.path(path, found) else found
    }
  })
  patch("base", "setwd", function(original) function(dir) {
    if (!state$redirecting) return(original(dir))
    try(ask_files("folder", path.expand(dir)), silent = TRUE)
    adapt(state$line, "setwd() was skipped")
    invisible(getwd())
  })
  # As under Rscript, where scripts look here for their own folder.
  patch("base", "commandArgs", function(original) function(trailingOnly = FALSE) {
    if (trailingOnly) character() else c("R", "--no-echo", paste0("--file=", script_path()))
  })
}

script_path <- function() ask_files("script", "")

# These open their file in C, where `file` has no say.
table_writers <- list(readr = c("write_csv", "write_csv2", "write_tsv", "write_delim"), data.table = "fwrite")

patch_changes <- function() {
  for (package in names(table_writers)) for (name in table_writers[[package]]) {
    patch(package, name, function(original) function(x, file, ...) {
      if (missing(file)) return(original(x, ...))
      if (is_script_path(file)) file <- ask_files(if (isTRUE(list(...)$append)) "update" else "write", file)
      unpatched(original(x, file, ...))
    })
  }
  patch("base", "file.remove", function(original) function(...) original(redirected("remove", c(...))))
  patch("base", "unlink", function(original) function(x, ...) original(redirected("remove", x), ...))
  patch("base", "dir.create", function(original) function(path, ...) original(redirected("write", path), ...))
  patch("base", "file.rename", function(original) function(from, to) {
    original(redirected("remove", from), redirected("write", to))
  })
  patch("base", "file.copy", function(original) function(from, to, ...) {
    from <- redirected("read", from)
    to <- redirected("update", to)
    unpatched(original(from, to, ...))
  })
}

connection_path <- function(path, mode) {
  if (identical(path, "stdin")) refuse_prompt("file(\"stdin\")")
  if (!is_script_path(path)) return(path)
  if (grepl("^w", mode)) return(ask_files("write", path))
  if (grepl("^a|\\+", mode)) return(ask_files("update", path))
  found <- as_file(ask_files("read", path))
  if (nzchar(mode)) return(c(found, path)[[1L]])
  if (!length(found)) return(ask_files("write", path))
  if (found == path) return(path)
  # Without a mode the script may still write, so it gets a copy.
  copy <- ask_files("copy", path)
  if (copy != found) unpatched(file.copy(found, copy, copy.mode = FALSE))
  copy
}

table_reader <- function(original) {
  from_utils <- identical(environment(original), asNamespace("utils"))
  function(file, ..., path, input) {
    if (missing(file) && missing(path) && missing(input)) return(original(...))
    asked <- if (!missing(file)) file else if (!missing(path)) path else input
    if (inherits(asked, "url")) asked <- summary(asked)$description
    if (!is_script_path(asked)) return(original(asked, ...))
    found <- ask_files("table", asked)
    direct <- length(found) > 1L && from_utils && sum(...names() %in% c(
      dialect_options, "check.names", "stringsAsFactors")) == ...length()
    table <- if (direct) {
      as_read(state$tables[[as.integer(found[[2L]])]], ...)
    } else {
      unpatched(original(as_file(found), ...))
    }
    if (is.null(state$shapes[[asked]])) state$shapes[[asked]] <- dim(table)
    table
  }
}

# `make.names` is slow, and run after run has the same columns.
syntactic <- function(names) {
  if (!identical(state$columns[[1L]], names)) state$columns <- list(names, make.names(names, unique = TRUE))
  state$columns[[2L]]
}

as_read <- function(table, check.names = TRUE, stringsAsFactors = FALSE, header = TRUE, ...) {
  if (!header) attr(table, "names") <- paste0("V", seq_along(table))
  if (check.names) attr(table, "names") <- syntactic(attr(table, "names"))
  if (stringsAsFactors) for (i in which(vapply(table, is.character, NA))) table[[i]] <- factor(table[[i]])
  table
}

# The path to read. A table held in memory is first written out, so that R reads back each bit.
as_file <- function(found) {
  if (length(found) < 2L) return(found)
  table <- state$tables[[as.integer(found[[2L]])]]
  is_text <- !vapply(table, function(x) is.numeric(x) || is.logical(x), NA)
  table[] <- lapply(table, function(x) {
    if (!is.double(x) || is.object(x)) return(x)
    text <- sprintf("%.17g", x)
    ifelse(is.finite(x) & suppressWarnings(as.numeric(text)) != x, sprintf("%a", x), text)
  })
  unpatched(utils::write.csv(table, found[[1L]], row.names = FALSE, quote = which(is_text)))
  found[[1L]]
}

source_file <- function(file, env) {
  if (!file.exists(file)) stop("cannot source '", file, "': no such file", call. = FALSE)
  text <- readLines(file, warn = FALSE, encoding = "UTF-8")
  text[!validUTF8(text)] <- iconv(text[!validUTF8(text)], "latin1", "UTF-8")
  script <- state$script
  first_site <- length(script$sites) + length(state$sites)
  sourced <- read_script(sub("^\ufeff", "", text), file, script$sizes, script$traced, first_site)
  mark <- function(site) `[<-`(site, c("file", "statement"), list(basename(file), state$statement - 1L))
  state$sites <- c(state$sites, lapply(sourced$sites, mark))
  state$resized <- c(state$resized, sourced$resized)
  value <- NULL
  for (code in compiled(sourced)) value <- eval(code, env)
  invisible(list(value = value, visible = FALSE))
}
