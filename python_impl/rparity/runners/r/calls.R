# Answers calls of R functions, in a worker that serves one `R` object and runs no script.

session <- new.env()

start_calls <- function() {
  list2env(envir = session, list(held = list(), free = integer(), parameters = new.env(), seeded = FALSE))
  options(device = function(...) grDevices::pdf(NULL))
  set.seed(NULL)  # Compiled code makes a seed even where it draws nothing.
  begin_with("set.seed", quote(seed), function(seed) {
    session$seeded <- !is.null(seed)
    seed
  })
  for (name in c("file", "gzfile")) begin_with(name, quote(description), opening)
  watch_summaries()
  compiler::enableJIT(3L)
  function(message) serialize(answer(unserialize(message)), NULL, xdr = FALSE, version = 2L)
}

# Passes one argument of a base function through `watch`, without adding a frame around its body.
begin_with <- function(name, argument, watch) {
  f <- baseenv()[[name]]
  body(f) <- call("{", call("<-", argument, as.call(list(watch, argument))), body(f))
  unlockBinding(name, baseenv())
  assign(name, f, baseenv())
  lockBinding(name, baseenv())
}

# A recording must know the files that R opens. A source file also finds those beside it.
opening <- function(path) {
  if (!is.character(path) || length(path) != 1L || !nzchar(path)) return(path)
  places <- c(path, file.path(session$beside, path))
  found <- places[file.exists(places)]
  if (!length(found)) return(path)
  real <- normalizePath(found[[1L]])
  r_folders <- paste0(normalizePath(c(R.home(), R.home("share"), .libPaths(), tempdir()), mustWork = FALSE), "/")
  if (!any(startsWith(real, r_folders))) session$more$opened <- union(session$more$opened, real)
  found[[1L]]
}

# The reply is the value, and whatever else there is to say.
answer <- function(request) {
  session$more <- NULL
  if (!is.null(request$freed)) {
    session$held[request$freed] <- list(NULL)
    session$free <- c(session$free, request$freed)
  }
  stream <- .GlobalEnv$.Random.seed
  value <- tryCatch(withCallingHandlers(carry_out(request), warning = note_warning), error = note_error)
  if (!session$seeded && !identical(stream, .GlobalEnv$.Random.seed)) session$more$drew <- TRUE
  list(value, session$more)
}

note_warning <- function(warning) {
  session$more$warnings <- utils::head(c(session$more$warnings, conditionMessage(warning)), 50L)
  if (getOption("warn") < 2L) tryInvokeRestart("muffleWarning")
}

note_error <- function(error) {
  session$more$error <- paste(conditionMessage(error), collapse = "\n")
  if (inherits(error, "packageNotFoundError")) session$more$package <- error$package
  # R has no condition class for this.
  absent <- regmatches(session$more$error, regexec('could not find function "(.*)"', session$more$error))[[1L]]
  if (length(absent)) {
    session$more$absent <- absent[[2L]]
    session$more$known <- function_names(if (grepl("::", absent[[2L]])) sub("::.*", "", absent[[2L]]))
  }
  NULL
}

carry_out <- function(request) {
  if (!is.null(request$folder)) setwd(request$folder)
  if (!is.null(request$seed)) {
    before <- list(stream = .GlobalEnv$.Random.seed, seeded = session$seeded)
    on.exit({
      assign(".Random.seed", before$stream, globalenv())
      session$seeded <- before$seeded
    })
    suppressWarnings(set.seed(request$seed, "Mersenne-Twister", "Inversion", request$sample_kind))
  }
  target <- request$target
  arguments <- request$arguments
  if (!is.null(request$references)) {
    target <- resolved(target, request$slots)
    arguments <- resolved(arguments, request$slots)
  }
  switch(request$verb,
    call = outgoing(eval(call_of(target, arguments, request$respell, request$tildes), globalenv())),
    part = outgoing(part_of(target, arguments[[1L]])),
    keys = keys_of(target),
    # A function's code does not tell what it computes: each `ecdf` has the same.
    value = if (is.function(target)) opaque("an R function") else portable(target),
    print = utils::capture.output(print(target)),
    help = help_on(target),
    names = function_names(),
    load = load_all(arguments)
  )
}

load_all <- function(setup) {
  limits <<- setup$limits
  for (name in setup$packages) suppressPackageStartupMessages(library(name, character.only = TRUE))
  on.exit(session$beside <- NULL)
  for (path in setup$sources) {
    session$beside <- dirname(path)
    source(path, encoding = "UTF-8")
  }
}

# ---- Values. What Python has no counterpart for stays here, in a numbered slot.

ordinary_classes <- c("factor", "ordered", "Date", "POSIXct", "POSIXt", "difftime", "table", "summaryDefault",
                      "data.frame", "tbl_df", "tbl", "data.table", "AsIs", "integer64")

outgoing <- function(x, depth = 0L) {
  if (typeof(x) == "list" && !is.object(x) && depth < limits$depth && is_ordinary(attributes(x))) {
    x[] <- lapply(x, outgoing, depth + 1L)
    return(x)
  }
  # data.table makes this pointer anew, as it does for a table that was saved.
  if (is.object(x) && inherits(x, "data.table")) attr(x, ".internal.selfref") <- NULL
  if (is_ordinary(x, depth)) return(with_figures(x))
  slot <- c(session$free, length(session$held) + 1L)[[1L]]
  session$free <- session$free[-1L]
  session$held[slot] <- list(x)
  session$more$slots <- c(session$more$slots, slot)
  `class<-`(as.vector(class(x)), "rparity_handle")
}

is_ordinary <- function(x, depth = 0L) {
  if (is.null(x)) return(TRUE)
  if (isS4(x) || !(is.atomic(x) || typeof(x) == "list") || depth >= limits$depth) return(FALSE)
  if (is.object(x) && (!all(oldClass(x) %in% ordinary_classes) || length(dim(x)) > 2L)) return(FALSE)
  if (length(x) > limits$elements) return(FALSE)
  for (part in attributes(x)) if (!is_ordinary(part, depth + 1L)) return(FALSE)
  if (is.list(x)) for (part in x) if (!is_ordinary(part, depth + 1L)) return(FALSE)
  TRUE
}

# Puts each handle's object, and each named function, in the place of its reference.
resolved <- function(x, slots) {
  if (inherits(x, "rparity_reference")) {
    return(if (is.character(x)) eval(name_of(unclass(x)), globalenv()) else session$held[[slots[[unclass(x)]]]])
  }
  if (is.list(x) && !is.object(x)) x[] <- lapply(x, resolved, slots)
  x
}

keys_of <- function(x) {
  if (is.environment(x)) return(ls(x))
  as.character(if (isS4(x)) methods::slotNames(x) else names(x))
}

part_of <- function(x, key) {
  if (is.numeric(key)) {
    if (key >= -length(x) && key < length(x)) return(x[[key %% length(x) + 1L]])
  } else if (length(key <- spelled(key, keys_of(x)))) {
    return(if (isS4(x) && !is.environment(x)) methods::slot(x, key) else x[[key]])
  }
  session$more$known <- keys_of(x)
  stop("no such part")
}

# ---- Names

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

# ---- Calls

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
