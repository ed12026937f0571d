# Values on their way out of R and into it. Only vectors travel, so code travels as its text.

limits <- NULL  # The host sends them with each script.

opaque <- function(reason) structure(reason, class = "rparity_opaque")

# A value that is past a limit anywhere is refused whole, and before R copies any of it.
portable <- function(x) {
  if (is.atomic(x) && is.null(attributes(x)) && length(x) <= limits$elements) return(x)
  if (is_plain_table(x)) return(x)
  room <- list2env(limits)
  callCC(function(refuse) {
    room$refuse <- function(reason) refuse(opaque(reason))
    portable_part(x, 0L, room)
  })
}

# Most runs return the table that they read, and it can travel as it is.
is_plain_table <- function(x) {
  if (!identical(oldClass(x), "data.frame") || length(attributes(x)) != 3L) return(FALSE)
  size <- 0
  for (column in x) {
    if (!is.atomic(column) || !is.null(attributes(column))) return(FALSE)
    size <- size + length(column)
  }
  size <= limits$elements
}

portable_part <- function(x, depth, room) {
  if (is.null(x)) return(NULL)
  if (depth >= limits$depth) room$refuse(limits$too_deep)
  if (isS4(x) && isNamespaceLoaded("Matrix") && inherits(x, "Matrix")) x <- plain_matrix(x, room)
  if (is.character(x)) x <- with_figures(x)
  parts <- attributes(x)
  if (is.object(x) && length(more <- view_parts(x))) {
    if (!is.list(x) && !is.atomic(x) || isS4(x)) x <- structure(list(), class = class(x)[[1L]])
    attributes(x)[names(more)] <- more
    return(portable_vector(x, attributes(x), depth + 1L, room))
  }
  if (is.environment(x)) return(portable_environment(x, depth, room))
  if (isS4(x) && !is.function(x)) {
    slots <- lapply(parts[names(parts) != "class"], portable_part, depth + 1L, room)
    if (is.atomic(x) || is.list(x)) slots$.Data <- portable_part(`attributes<-`(x@.Data, NULL), depth + 1L, room)
    return(slots)
  }
  if (is.atomic(x) || typeof(x) == "list") return(portable_vector(x, parts, depth + 1L, room))
  if (is.pairlist(x) || is.expression(x)) return(portable_part(as.list(x), depth, room))
  if (!is.language(x) && !is.function(x)) return(opaque(paste("an R", typeof(x))))
  parts[c(".Environment", "srcref", "srcfile", "wholeSrcref")] <- NULL
  if (is.call(x)) attributes(x) <- NULL
  text <- paste(deparse(x, backtick = TRUE, control = c("keepInteger", "keepNA", "digits17")),
                collapse = "\n")
  structure(text, class = "rparity_code", type = typeof(x), of = portable_part(parts, depth + 1L, room))
}

# The script's own environments and objects travel as lists of their data. A package's do not.
portable_environment <- function(x, depth, room) {
  env <- as.environment(x)
  is_own <- environmentName(env) == "" && identical(topenv(env), globalenv()) && !inherits(x, "ggproto")
  is_open <- any(vapply(room$open, identical, NA, env))  # It holds itself.
  fields <- if (is_own && !is_open) tryCatch(data_fields(env), error = function(e) NULL)
  if (!length(fields)) return(opaque("an R environment"))
  room$open <- c(room$open, env)
  on.exit(room$open <- room$open[-length(room$open)])
  portable_part(fields[order(names(fields), method = "radix")], depth, room)
}

data_fields <- function(env) {
  # An active binding would run code. A Reference class keeps the value of `x` as `.->x`.
  names <- Filter(function(name) !bindingIsActive(name, env), names(env))
  machinery <- names %in% c(".self", ".refClassDef", "...") | startsWith(names, ".__")
  fields <- mget(names[!machinery], env)
  names(fields) <- sub("^[.]->", "", names(fields))
  private <- if (inherits(env, "R6")) env$.__enclos_env__$private
  is_data <- function(x) !is_definition(x) && !inherits(x, "uninitializedField")
  c(Filter(is_data, fields), if (is.environment(private)) data_fields(private))
}

is_definition <- function(x) is.function(x) || inherits(x, "R6ClassGenerator")

# What a view needs and only R can give: a user's own method, and what nls keeps in closures.
view_parts <- function(x) {
  for (name in paste0("rparity_view.", class(x))) {
    method <- get0(name, globalenv(), mode = "function")
    failed <- function(e) opaque(paste0("an object for which ", name, " failed: ", conditionMessage(e)))
    if (!is.null(method)) return(list(rparity_view = tryCatch(as.list(unclass(method(x))), error = failed)))
  }
  if (inherits(x, "nls")) list(rparity_coefficients = tryCatch(stats::coef(x), error = function(e) NULL))
}

portable_vector <- function(x, parts, depth, room) {
  if (inherits(x, "POSIXlt")) return(as.POSIXct(x))
  classes <- oldClass(x)
  x <- unclass(x)
  if (is.list(x)) room$nodes <- room$nodes - length(x) else room$elements <- room$elements - length(x)
  if (room$nodes < 0 || room$elements < 0) room$refuse(limits$too_long)
  if (is.list(x)) for (i in unready(x, depth, room)) x[i] <- list(portable_part(x[[i]], depth, room))
  for (name in names(parts)) {
    part <- parts[[name]]
    if (!is.atomic(part) || !is.null(attributes(part))) attr(x, name) <- portable_part(part, depth, room)
  }
  if (!is.null(classes)) oldClass(x) <- classes
  x
}

# The items of a list that cannot travel as they are. The others are counted here, all at once.
unready <- function(x, depth, room) {
  if (depth >= limits$depth) return(seq_along(x))
  attributes(x) <- NULL
  if (length(x) > 100L && are_like_scalars(x[1:100]) && are_like_scalars(x)) return(NULL)
  bare <- vapply(x, is.atomic, NA) & !lengths(lapply(x, attributes))
  room$elements <- room$elements - sum(as.double(lengths(x[bare])))
  if (room$elements < 0) room$refuse(limits$too_long)
  which(!bare)
}

are_like_scalars <- function(x) {
  if (any(lengths(x) != 1L)) return(FALSE)
  flat <- unlist(x, recursive = FALSE, use.names = FALSE)
  is.atomic(flat) && is.null(attributes(flat)) && identical(as.list(flat), x)
}

# One of Matrix's classes as an ordinary matrix or, if it is large and sparse, as its stored cells.
plain_matrix <- function(x, room) {
  cells <- prod(as.double(dim(x)))
  if (cells <= 1e6 || !inherits(x, "sparseMatrix")) {
    if (cells > room$elements) room$refuse(limits$too_long)
    return(Matrix::as.matrix(x))
  }
  x <- methods::as(methods::as(x, "CsparseMatrix"), "generalMatrix")
  at <- x@i + rep(seq_len(ncol(x)) - 1, diff(x@p)) * nrow(x)
  stored <- if (methods::.hasSlot(x, "x")) x@x else rep(TRUE, length(at))
  structure(list(dim = dim(x), at = at, x = stored), class = "rparity_sparse")
}

# The summary of a data frame is a table of rounded text. Its numbers are kept aside as it is made,
# under its address, so that the script's own value stays as R makes it.
watch_summaries <- function() {
  original <- summary.data.frame
  watched <- function(object, ...) keep_figures(object, original(object, ...))
  registerS3method("summary", "data.frame", watched, baseenv())
  unlockBinding("summary.data.frame", baseenv())
  assign("summary.data.frame", watched, baseenv())
  lockBinding("summary.data.frame", baseenv())
}

summaries <- new.env()
address <- function(x) format(.Internal(address(x)))

keep_figures <- function(frame, table) {
  force(table)
  numeric <- Filter(function(x) is.numeric(x) && NCOL(x) == 1L, as.list(frame))
  figures <- function(x) c(unclass(summary.default(as.double(x)))[1:6], count = sum(!is.na(x)))
  summaries[[address(table)]] <- list(table = table, figures = lapply(numeric, figures))
  table
}

with_figures <- function(table) {
  if (!is.character(table) || !inherits(table, "table")) return(table)
  kept <- summaries[[address(table)]]
  if (identical(kept$table, table)) attr(table, "rparity_figures") <- kept$figures
  table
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
  names <- names(env)
  # R keeps dotted names of its own in a method's frame, and its seed and class tables among the globals.
  own <- names %in% c(".Random.seed", ".requireCachedGenerics") | startsWith(names, ".__")
  hidden <- if (identical(env, globalenv())) own else startsWith(names, ".")
  values <- mget(names[!hidden & !names %in% except], env)
  for (name in names(state$figures)) {
    if (identical(values[[name]], state$figures[[name]])) values[[name]] <- NULL
  }
  lapply(values[!vapply(values, is_definition, NA)], portable)
}
