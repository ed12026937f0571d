# Stand-ins for R's printers and formatters, which tell showing.R of their arguments. They stand just
# before base on the search path, so the script's own calls reach them and a package's do not.

shadows <- list(
  print = function(x, ...) {
    # A package's own call gets here through an S4 generic.
    if (isNamespace(topenv(parent.frame())) && identical(sys.call()[[1L]], quote(print))) UseMethod("print")
    # Rscript keeps no source text. We do, for its line numbers.
    if (is.function(x) && !is.object(x) && !getOption("keep.source")) return(print(utils::removeSource(x), ...))
    outer <- begin_printing(x)
    on.exit(end_printing(outer, "print", sys.call(), substitute(list(x)), list(x)))
    UseMethod("print")
  },
  cat = function(..., file = "", sep = " ", fill = FALSE, labels = NULL, append = FALSE) {
    outer <- begin_printing(list(...))
    on.exit(end_printing(outer, "cat", sys.call(), substitute(list(...)), lapply(list(...), as_cat_shows)))
    cat(..., file = file, sep = sep, fill = fill, labels = labels, append = append)
  },
  message = function(..., domain = NULL, appendLF = TRUE) {
    values <- lapply(list(...), function(x) if (!inherits(x, "condition")) x)
    outer <- begin_printing(values)
    on.exit(end_printing(outer, "message", sys.call(), substitute(list(...)), values))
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
  patch("glue", "glue", watched_glue)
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

watched_glue <- function(original) function(..., .envir = parent.frame(), .transformer = glue::identity_transformer) {
  fields <- list()
  text <- original(..., .envir = .envir, .transformer = function(code, envir) {
    value <- .transformer(code, envir)
    fields <<- c(fields, structure(list(value), names = code))
    value
  })
  code <- as.list(substitute(list(...)))[-1L]
  templates <- code[if (is.null(names(code))) TRUE else !nzchar(names(code))]
  if (!all(vapply(templates, is.character, NA), nzchar(names(fields))) || !length(fields)) return(text)
  template <- paste(templates, collapse = "")
  made("glue", as.call(c(quote(list), template, lapply(names(fields), as.name))), c(template, unname(fields)), text)
}
