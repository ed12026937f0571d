# Stand-ins for R's printers and formatters, which tell showing.R of their arguments. They stand just
# before base on the search path, so the script's own calls reach them and a package's do not.

shadows <- list(
  print = function(x, ...) {
    # A package's own call gets here through an S4 generic.
    if (isNamespace(topenv(parent.frame())) && identical(sys.call()[[1L]], quote(print))) UseMethod("print")
    before <- seen$count
    # Rscript keeps no source text. We do, for its line numbers.
    if (is.function(x) && !is.object(x) && !getOption("keep.source")) return(print(utils::removeSource(x), ...))
    outer <- begin_printing(x)
    on.exit(end_printing(outer, "print", sys.call(), substitute(list(x)), if (!is_by_product(x, before)) list(x)))
    UseMethod("print")
  },
  cat = function(..., file = "", sep = " ", fill = FALSE, labels = NULL, append = FALSE) {
    outer <- begin_printing(list(...))
    on.exit(end_printing(outer, "cat", sys.call(), substitute(list(...)), lapply(list(...), as_cat_shows)))
    cat(..., file = file, sep = sep, fill = fill, labels = labels, append = append)
  },
  message = function(..., domain = NULL, appendLF = TRUE) {
    outer <- begin_printing(list(...))
    on.exit(end_printing(outer, "message", sys.call(), substitute(list(...)), list(...)))
    message(..., domain = domain, appendLF = appendLF)
  },
  writeLines = function(text, con = stdout(), sep = "\n", useBytes = FALSE) {
    outer <- begin_printing(text)
    on.exit(end_printing(outer, "writeLines", sys.call(), substitute(list(text)), list(text)))
    writeLines(text, con, sep, useBytes)
  },
  paste = function(..., sep = " ", collapse = NULL, recycle0 = FALSE) {
    made("paste", substitute(list(...)), list(...), paste(..., sep = sep, collapse = collapse, recycle0 = recycle0))
  },
  paste0 = function(..., collapse = NULL, recycle0 = FALSE) {
    made("paste0", substitute(list(...)), list(...), paste0(..., collapse = collapse, recycle0 = recycle0))
  },
  sprintf = function(fmt, ...) made("sprintf", substitute(list(fmt, ...)), list(fmt, ...), sprintf(fmt, ...)),
  format = function(x, ...) {
    if (!is_plain_number(x, "format", parent.frame())) UseMethod("format")
    made("format", substitute(list(x)), list(x), format(x, ...))
  },
  toString = function(x, ...) {
    if (!is_plain_number(x, "toString", parent.frame())) UseMethod("toString")
    made("format", substitute(list(x)), list(x), toString(x, ...))
  },
  formatC = function(x, ...) made("format", substitute(list(x)), list(x), formatC(x, ...)),
  prettyNum = function(x, ...) made("format", substitute(list(x)), list(x), prettyNum(x, ...)),
  `::` = function(pkg, name) {
    pkg <- as.character(substitute(pkg))
    name <- as.character(substitute(name))
    if (pkg == "base" && name %in% names(shadows)) shadows[[name]] else getExportedValue(pkg, name)
  }
)

start_showing <- function() {
  options(keep.source = FALSE)
  list2env(shadows, .AutoloadEnv)
  # `.S3method` registers a method beside its generic.
  assign(".__S3MethodsTable__.", .BaseNamespaceEnv$.__S3MethodsTable__., environment(shadows$print))
  printers <- mget(c("write", "dput", "print.default", "print.data.frame", "print.table"), baseenv())
  list2env(Map(watched_printer, names(printers), printers), .AutoloadEnv)
  patch("utils", "write.table", function(original) watched_printer("write.table", original))
  patch("glue", "glue_data", watched_glue)
  watch_conditions()
}

as_cat_shows <- function(x) if (inherits(x, c("factor", "Date", "POSIXct"))) as.vector(unclass(x)) else x

is_plain_number <- function(x, generic, env) is.numeric(x) && !(is.object(x) && has_own_method(x, generic, env))

has_own_method <- function(x, generics, env = globalenv()) {
  names <- outer(generics, oldClass(x), paste, sep = ".")
  methods <- c(mget(names, env, "function", list(NULL), inherits = TRUE),
               mget(names, .BaseNamespaceEnv$.__S3MethodsTable__., ifnotfound = list(NULL)))
  any(vapply(methods, function(f) !is.null(f) && identical(topenv(environment(f)), globalenv()), NA))
}

# An S4 generic, which Matrix or `setMethod` makes, hides a shadow. So that becomes its default.
shadow_generics <- function() {
  for (name in c("print", "format", "toString")) {
    generic <- get(name, globalenv(), mode = "function")
    if (!isS4(generic) || !identical(names(formals(generic)), c("x", "..."))) next
    default <- methods::getMethod(generic, "ANY", optional = TRUE)
    if (inherits(default, "derivedDefaultMethod")) methods::setMethod(generic, "ANY", shadows[[name]], where = new.env())
  }
}

# For a printer whose first argument is what it shows. Where a package calls it, only text is heard.
watched_printer <- function(name, original) {
  force(original)
  function(x, ...) {
    if (isNamespace(topenv(parent.frame()))) return(original(x, ...))
    outer <- begin_printing(x)
    on.exit(end_printing(outer, name, sys.call(), substitute(list(x)), list(x)))
    original(x, ...)
  }
}

# glue's text counts as pasted together from the words of its templates and their fields.
watched_glue <- function(original) function(.x, ..., .envir = parent.frame(), .transformer = glue::identity_transformer) {
  fields <- list()
  text <- original(.x, ..., .envir = .envir, .transformer = function(code, envir) {
    value <- .transformer(code, envir)
    fields <<- c(fields, structure(list(value), names = code))
    value
  })
  given <- as.list(substitute(list(...)))[-1L]
  named <- nzchar(c(names(given), character(length(given)))[seq_along(given)])
  table <- if (!is.null(.x)) substitute(.x)
  code <- values <- list()
  add <- function(value, written = value) {
    code <<- c(code, list(written))
    values <<- c(values, list(value))
  }
  for (i in which(!named)) {
    rest <- ...elt(i)
    if (!is.character(given[[i]]) && !(is.symbol(given[[i]]) && isTRUE(grepl("{", rest, fixed = TRUE)))) {
      add(rest, given[[i]])
      next
    }
    while (length(fields) && (at <- regexpr(paste0("{", names(fields)[[1L]], "}"), rest, fixed = TRUE)) > 0L) {
      add(substring(rest, 1L, at - 1L))
      add(fields[[1L]], field_code(names(fields)[[1L]], given[named], table))
      rest <- substring(rest, at + attr(at, "match.length"))
      fields <- fields[-1L]
    }
    add(rest)
  }
  if (length(fields)) text else made("glue", as.call(c(quote(list), code)), values, text)
}

field_code <- function(text, named, table) {
  code <- tryCatch(do.call(substitute, list(str2lang(text), named)), error = function(e) call("field", text))
  if (is.null(table) && is.language(code)) code else call("with", table, code)
}

# Notes the messages that R or a package words, and the script does not. No port can match them.
watch_conditions <- function() {
  patch("base", ".makeMessage", function(original) function(...) {
    text <- original(...)
    if (!isNamespace(topenv(parent.frame(2L)))) seen$own_messages <- utils::head(c(text, seen$own_messages), 100L)
    text
  })
  for (name in c("simpleError", "simpleWarning")) patch("base", name, function(original) {
    force(original)
    function(message, call = NULL) {
      if (isNamespace(topenv(parent.frame())) && !any(as.character(message) %in% seen$own_messages)) {
        seen$wordings <- utils::head(c(as.character(message), seen$wordings), 100L)
      }
      original(message, call)
    }
  })
}
