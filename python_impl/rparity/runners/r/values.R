# Values on their way out of R and into it. Only vectors travel, so code travels as its text.

limits <- NULL  # The host sends them with each script.

opaque <- function(reason) structure(reason, class = "rparity_opaque")

portable <- function(x, depth = 0L) {
  if (is.null(x)) return(NULL)
  if (depth >= limits$depth) return(opaque(limits$too_deep))
  parts <- attributes(x)
  if (isS4(x)) {
    slots <- lapply(parts[names(parts) != "class"], portable, depth + 1L)
    if (is.atomic(x) || is.list(x)) slots$.Data <- portable(`attributes<-`(x@.Data, NULL), depth + 1L)
    return(slots)
  }
  if (is.atomic(x) || typeof(x) == "list") {
    if (length(unclass(x)) > limits$elements) return(opaque(limits$too_long))
    if (is.null(parts) && is.atomic(x)) return(x)
    return(portable_vector(x, parts, depth + 1L))
  }
  if (is.pairlist(x) || is.expression(x)) return(portable(as.list(x), depth))
  if (!is.language(x) && !is.function(x)) return(opaque(paste("an R", typeof(x))))
  parts[c(".Environment", "srcref", "srcfile", "wholeSrcref")] <- NULL
  if (is.call(x)) attributes(x) <- NULL
  text <- paste(deparse(x, backtick = TRUE, control = c("keepInteger", "keepNA", "digits17")),
                collapse = "\n")
  structure(text, class = "rparity_code", type = typeof(x), of = portable(parts, depth + 1L))
}

portable_vector <- function(x, parts, depth) {
  if (inherits(x, "POSIXlt")) return(as.POSIXct(x))
  classes <- oldClass(x)
  x <- unclass(x)
  if (is.list(x)) {
    state$nodes <- state$nodes + length(x)
    if (state$nodes > limits$nodes) return(opaque(limits$too_long))
    for (i in seq_along(x)) x[i] <- list(portable(x[[i]], depth))
  }
  for (name in names(parts)) {
    part <- parts[[name]]
    if (!is.atomic(part) || is.object(part)) attr(x, name) <- portable(part, depth)
  }
  oldClass(x) <- classes
  x
}

# Undoes `portable` for calls and formulas. They are parsed, never evaluated.
restored <- function(x) {
  if (inherits(x, "rparity_code") && attr(x, "type") %in% c("language", "symbol")) {
    code <- str2lang(unclass(x)[[1L]])
    if (is.call(code)) attributes(code) <- restored(attr(x, "of"))
    if (inherits(code, "formula")) environment(code) <- globalenv()
    return(code)
  }
  classes <- oldClass(x)
  x <- unclass(x)
  if (is.list(x)) for (i in seq_along(x)) x[i] <- list(restored(x[[i]]))
  for (name in names(attributes(x))) {
    if (is.object(attr(x, name))) attr(x, name) <- restored(attr(x, name))
  }
  if (!is.null(classes)) oldClass(x) <- classes
  x
}

variables_in <- function(env, except = NULL) {
  names <- ls(env, sorted = FALSE)
  values <- mget(names[!names %in% except], env)
  lapply(values[!vapply(values, is.function, NA)], function(value) {
    state$nodes <- 0
    portable(value)
  })
}
