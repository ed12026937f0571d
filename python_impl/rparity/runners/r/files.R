# Reads and writes go where files.py says.

ask_files <- function(verb, path) {
  answer <- .C(ask_python, c(verb, path, ""))[[1L]]
  if (nzchar(answer[[1L]])) stop(answer[[1L]], call. = FALSE)
  answer[nzchar(answer)]
}

is_script_path <- function(path) {
  state$redirecting && is.character(path) && length(path) == 1L && !is.na(path) && nzchar(path) &&
    !grepl("\n|^:memory:$|^file:|^\\|", path, useBytes = TRUE) && !any(startsWith(path, state$r_folders))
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
    if (is_script_path(paths[[i]])) paths[[i]] <- c(as_file(ask_files(verb, path.expand(paths[[i]]))), paths[[i]])[[1L]]
  }
  paths
}

# The functions whose path is redirected. Every other one simply uses the folder.
# These get the user's table whatever path they ask for, and report its shape.
table_readers <- list(
  utils = c("read.csv", "read.csv2", "read.delim", "read.delim2", "read.table"),
  readr = c("read_csv", "read_csv2", "read_tsv", "read_delim"),
  data.table = "fread", readxl = c("read_excel", "read_xlsx"), openxlsx = "read.xlsx"
)
# These open their file in C, where `file` has no say. Each is listed with its path's argument.
file_writers <- list(
  base = c(dir.create = "path", Sys.chmod = "paths", Sys.setFileTime = "path"),
  grDevices = c(pdf = "file", png = "filename", jpeg = "filename", svg = "filename"),
  readr = c(write_csv = "file", write_csv2 = "file", write_tsv = "file", write_delim = "file"),
  data.table = c(fwrite = "file"), RSQLite = c(connection_connect = "path")
)

patch_files <- function() {
  state$r_folders <- c(paste0(c(R.home(), R.home("share"), .libPaths()), "/"), tempdir(), "/dev/")
  for (package in names(table_readers)) for (name in table_readers[[package]]) {
    patch(package, name, table_reader(name))
  }
  for (name in c("file", "gzfile", "bzfile", "xzfile")) patch("base", name, function(original) {
    function(description = "", open = "", ...) original(connection_path(description, open), open, ...)
  })
  patch("base", "source", function(original) function(file, local = FALSE, ..., chdir = FALSE) {
    env <- if (is.environment(local)) local else if (local) parent.frame() else globalenv()
    if (missing(file) || !is_script_path(file)) return(original(file, local = env, ..., chdir = chdir))
    source_file(file, env, chdir)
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
    paths <- c(character(), ...)
    `attr<-`(original(redirected("find", paths), extra_cols = extra_cols), "row.names", unname(paths))
  })
  # What the script writes to an absolute path is in the mirror, so that is what it lists.
  for (name in c("list.files", "dir")) patch("base", name, function(original) function(path = ".", ...) {
    place <- redirected("list", path)
    found <- original(place, ...)
    if (length(path) != 1L || identical(place, path)) return(found)
    full <- startsWith(found, place)
    replace(found, full, paste0(path.expand(path), substring(found[full], nchar(place) + 1L)))
  })
  patch("base", "setwd", function(original) function(dir) {
    if (!state$redirecting) return(original(dir))
    place <- tryCatch(ask_files("enter", dir), error = function(error) NULL)
    if (length(place)) return(original(place))
    adapt(state$line, "setwd() was skipped")
    invisible(getwd())
  })
  # As under Rscript, where scripts look here for their own folder.
  patch("base", "commandArgs", function(original) function(trailingOnly = FALSE) {
    if (trailingOnly) character() else c("R", "--no-echo", paste0("--file=", script_path()))
  })
}

script_path <- function() ask_files("script", "")

# The function itself, with one more line, since its callers may look at its arguments.
redirecting <- function(argument) {
  force(argument)
  function(original) {
    verb <- if ("append" %in% names(formals(original))) quote(if (append) "update" else "write") else "update"
    line <- bquote(if (!missing(.(argument))) .(argument) <- .(redirected)(.(verb), .(argument)))
    `body<-`(original, environment(original), call("{", line, body(original)))
  }
}

patch_changes <- function() {
  for (package in names(file_writers)) for (name in names(file_writers[[package]])) {
    patch(package, name, redirecting(as.symbol(file_writers[[package]][[name]])))
  }
  patch("base", "file.create", function(original) function(..., showWarnings = TRUE) {
    original(redirected("write", c(character(), ...)), showWarnings = showWarnings)
  })
  patch("base", "file.append", function(original) function(file1, file2) {
    original(redirected("update", file1), redirected("read", file2))
  })
  patch("base", "file.remove", function(original) function(...) original(redirected("remove", c(character(), ...))))
  patch("base", "unlink", function(original) function(x, recursive = FALSE, force = FALSE, expand = TRUE) {
    if (expand && is.character(x)) x <- unique(c(Sys.glob(x), x))
    original(redirected("remove", x), recursive, force, expand)
  })
  patch("base", "file.rename", function(original) function(from, to) {
    original(redirected("remove", from), redirected("write", to))
  })
  patch("base", "file.copy", function(original) function(from, to, ...) {
    if (length(to) == 1L && dir.exists(to)) redirected("update", file.path(to, basename(from)))
    from <- redirected("read", from)
    to <- redirected("update", to)
    unpatched(original(from, to, ...))
  })
}

connection_path <- function(path, mode) {
  if (identical(path, "stdin")) refuse_prompt("stdin")
  if (!is_script_path(path)) return(path)
  path <- path.expand(path)
  if (grepl("^w", mode)) return(ask_files("write", path))
  if (grepl("^a|\\+", mode)) return(ask_files("update", path))
  found <- ask_files("read", path)
  # Without a mode the script may still write, so it gets a copy.
  if (nzchar(mode) || length(found) > 1L) as_file(found) else ask_files("connect", path)
}

table_reader <- function(name) {
  force(name)
  function(original) function(file, ..., path, input) {
    if (missing(file) && missing(path) && missing(input)) return(original(...))
    asked <- if (!missing(file)) file else if (!missing(path)) path else input
    if (inherits(asked, "url")) asked <- summary(asked)$description
    if (!is_script_path(asked)) return(original(asked, ...))
    found <- ask_files("table", asked)
    table <- if (length(found) > 1L) from_memory(found, name, original, ...) else unpatched(original(found, ...))
    if (is.null(state$shapes[[asked]])) state$shapes[[asked]] <- dim(table)
    table
  }
}

source_file <- function(file, env, chdir = FALSE) {
  if (!file.exists(file)) stop("cannot source '", file, "': no such file", call. = FALSE)
  text <- readLines(file, warn = FALSE, encoding = "UTF-8")
  text[!validUTF8(text)] <- iconv(text[!validUTF8(text)], "latin1", "UTF-8")
  sourced <- read_script(sub("^\ufeff", "", text), file, state$script$how)
  state$resized <- c(state$resized, sourced$resized)
  if (chdir) {
    before <- setwd(dirname(file))
    on.exit(setwd(before))
  }
  value <- NULL
  for (code in sourced$code) value <- eval(code, env)
  invisible(list(value = value, visible = FALSE))
}
