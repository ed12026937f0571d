# From a call as Python spells it to the call that R evaluates: names, keywords and formulas.

# R's own spelling among `known`, where Python writes _ for a dot, and after a keyword.
spelled <- function(name, known) {
  if (name %in% known) return(name)
  alike <- known[chartr(".", "_", known) == name]
  utils::head(c(alike, intersect(sub("_$", "", name), known)), 1L)
}

# The expression that stands for a function: `mad`, or `stats::mad`.
name_of <- function(name) {
  if (nzchar(name) && exists(name, globalenv(), mode = "function")) return(as.name(name))
  parts <- regmatches(name, regexec("^([[:alnum:].]+)(:::?)(.+)$", name))[[1L]]
  if (length(parts)) {
    known <- if (parts[[3L]] == "::") getNamespaceExports(parts[[2L]]) else names(asNamespace(parts[[2L]]))
    found <- spelled(parts[[4L]], known)
    if (length(found)) return(call(parts[[3L]], as.name(parts[[2L]]), as.name(found)))
  } else {
    for (found in c(chartr("_", ".", name), sub("_$", "", name))) {
      if (nzchar(found) && exists(found, globalenv(), mode = "function")) return(as.name(found))
    }
    if (length(found <- spelled(name, function_names()))) return(as.name(found))
    if (nzchar(name) && exists(name, globalenv())) session$more$data <- TRUE
  }
  stop(sprintf('could not find function "%s"', name))
}

function_names <- function(package = NULL) {
  if (!is.null(package)) return(paste0(package, "::", getNamespaceExports(package)))
  unique(unlist(lapply(search(), function(place) as.vector(utils::lsf.str(place)))))
}

help_on <- function(name) {
  head <- name_of(name)
  topic <- as.character(if (is.call(head)) head[[3L]] else head)
  f <- eval(head, globalenv())
  home <- environmentName(if (is.primitive(f)) baseenv() else topenv(environment(f)))
  page <- if (isNamespaceLoaded(home)) do.call(utils::help, list(topic, home))
  if (!length(page)) return(deparse(f))
  rd <- tools::Rd_db(home)[[paste0(basename(page[[1L]]), ".Rd")]]
  utils::capture.output(tools::Rd2txt(rd, options = list(underline_titles = FALSE)))
}

call_of <- function(target, arguments, respell, tildes) {
  head <- if (is.function(target)) target else name_of(target)
  if (!is.null(respell)) {
    functions <- c(list(target), Filter(function(x) is.function(x) || is_text(x), arguments))
    for (i in respell) names(arguments)[[i]] <- parameter_for(names(arguments)[[i]], head, functions)
  }
  for (i in tildes) if (takes_formula(eval(head, globalenv()), head, arguments, i)) {
    code <- tryCatch(str2lang(arguments[[i]]), error = function(error) NULL)
    if (is.call(code) && identical(code[[1L]], quote(`~`))) {
      arguments[[i]] <- structure(code, class = "formula", .Environment = globalenv())
    }
  }
  # R deparses a call for labels and messages, and `update` runs it again much later. So a large
  # argument stands in it as `<environment>$x`, which is short, and means the same anywhere.
  for (i in seq_along(arguments)) {
    x <- arguments[[i]]
    inline <- if (is.atomic(x)) length(x) <= 1L else is.null(x) || inherits(x, "formula")
    if (!inline) {
      holder <- new.env(FALSE, emptyenv())
      holder$x <- x
      arguments[[i]] <- call("$", holder, quote(x))
    }
  }
  as.call(c(list(head), arguments))
}

is_text <- function(x) is.character(x) && length(x) == 1L && !is.na(x) && nzchar(x) && nchar(x, "bytes") < 100L

# `functions` are the one that is called, and those to which it may hand its `...`, as `apply` does.
parameter_for <- function(name, head, functions) {
  functions[[1L]] <- eval(head, globalenv())
  for (f in functions) {
    if (is.character(f)) f <- get0(f, globalenv(), mode = "function")
    if (!is.null(f) && length(found <- spelled(name, parameters_of(f, name)))) return(found)
  }
  name
}

# Finding methods is slow, so the last few answers for each keyword are kept.
parameters_of <- function(f, keyword) {
  own <- names(formals(args(f)))
  if (!"..." %in% own || length(spelled(keyword, own))) return(own)
  loaded <- length(loadedNamespaces())
  for (kept in session$parameters[[keyword]]) if (kept$loaded == loaded && identical(kept$f, f)) return(kept$found)
  found <- unique(reachable_parameters(f, 4L))
  kept <- c(list(list(f = f, loaded = loaded, found = found)), session$parameters[[keyword]])
  session$parameters[[keyword]] <- utils::head(kept, 20L)
  found
}

# The function's own parameters, then those of its methods and of whatever gets its `...`.
reachable_parameters <- function(f, depth) {
  own <- if (!is.null(args(f))) names(formals(args(f)))
  if (!"..." %in% own || depth == 0L || is.primitive(f)) return(own)
  takers <- character()
  visit <- function(e) {
    parts <- as.list(e)
    if (any(vapply(parts, identical, NA, quote(...)))) takers <<- c(takers, deparse(e[[1L]])[[1L]])
    for (part in Filter(is.call, parts)) visit(part)
  }
  if (is.call(body(f))) visit(body(f))
  further <- c(methods_of(f), lapply(unique(takers), function_called, environment(f)))
  further <- Filter(is.function, further)
  # Methods hand their `...` to other generics, which would bring in most of R.
  c(own, unlist(lapply(further, reachable_parameters, if (is.null(generic_of(f))) depth - 1L else min(depth - 1L, 1L))))
}

function_called <- function(name, from) {
  package <- if (grepl("^[[:alnum:].]+::", name)) sub("::.*", "", name)
  if (!is.null(package) && isNamespaceLoaded(package)) from <- asNamespace(package)
  get0(sub(".*::", "", name), from, mode = "function")
}

generic_of <- function(f) {
  if (is.primitive(f) || !"UseMethod" %in% all.names(body(f))) return(NULL)
  code <- paste(deparse(body(f)), collapse = "")
  found <- regmatches(code, regexec('UseMethod\\("([^"]+)"', code))[[1L]]
  if (length(found)) found[[2L]]
}

# A generic's S3 methods: the registered ones, and those that a source file defines.
methods_of <- function(f) {
  generic <- generic_of(f)
  if (is.null(generic)) return(list())
  places <- c(globalenv(), topenv(environment(f))[[".__S3MethodsTable__."]], topenv(environment(f)))
  do.call(c, lapply(places, function(place) mget(names(place)[startsWith(names(place), paste0(generic, "."))], place)))
}

formula_parameters <- c("formula", "formula.", "form", "fixed", "random", "scope")

# Text is a formula only where the function asks for one. Anywhere else it stays text.
takes_formula <- function(f, head, arguments, i) {
  if (is.primitive(f)) return(FALSE)
  generic <- generic_of(f)
  methods <- if (!is.null(generic)) lapply(c("formula", "default"), function(class) {
    utils::getS3method(generic, class, optional = TRUE, envir = environment(f))
  })
  places <- as.call(c(list(head), `[<-`(arguments, TRUE, as.list(seq_along(arguments)))))
  for (g in c(f, unlist(methods))) {
    matched <- tryCatch(as.list(match.call(g, places))[-1L], error = function(error) NULL)
    name <- names(matched)[vapply(matched, identical, NA, i)]
    parameters <- names(formals(g))
    # As in `gls(model, data)`: what comes first, in a function that takes data, is its model.
    first <- identical(name, parameters[1L]) && "data" %in% parameters[-1L]
    if (first || any(name %in% formula_parameters)) return(TRUE)
  }
  FALSE
}
