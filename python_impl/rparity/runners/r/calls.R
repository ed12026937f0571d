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

# What Python has no counterpart for stays here, in a numbered slot.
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
