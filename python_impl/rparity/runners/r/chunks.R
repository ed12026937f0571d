# What knitr decides while a document runs. sources/knitting.py writes the calls that lead here.

start_chunks <- function() {
  list2env(envir = .AutoloadEnv, list(
    .rparity_chunk = open_chunk,
    .rparity_opts_chunk = set_chunk_defaults,
    .rparity_default = function(name, otherwise) {
      if (name %in% names(state$document$defaults)) state$document$defaults[[name]] else otherwise
    },
    .rparity_opts_knit = function(..., root.dir) invisible(state$document$root <- root.dir),
    .rparity_knit_exit = function(...) invisible(state$document$exits <- TRUE),
    .rparity_read_chunk = function(...) invisible(),
    .rparity_refuse = function(message) halt(message)
  ))
}

# `lines` are the first and last line of the chunk's code, counted from this call.
open_chunk <- function(lines, eval = TRUE, error = FALSE, include = TRUE, tidy = FALSE,
                       R.options = NULL, folder = NULL) {
  known <- if (is.numeric(eval)) isFALSE(tidy) && !anyNA(eval) else isTRUE(eval) || isFALSE(eval)
  if (!known) halt("The chunk's eval option must be TRUE, FALSE or, without tidy, numbers.")
  if (isFALSE(eval)) adapt(state$line, "the chunk was not run, since its eval option is FALSE")
  chunk <- list(
    first = state$line + lines[[1L]], last = state$line + lines[[2L]], eval = eval,
    # As knitr numbers them: 0 goes on, 1 leaves the chunk, 2 stops the document.
    on_error = if (is.numeric(error)) error else if (error && include) 0 else 2,
    options = if (is.list(R.options)) options(R.options), folder = getwd()
  )
  state$document$chunks <- c(list(chunk), state$document$chunks)  # A child's lie within its parent's.
  if (!is.null(state$document$root)) folder <- if (length(state$document$chunks) == 1L) state$document$root
  if (!is.null(folder)) setwd(folder)
  invisible()
}

close_chunks_before <- function(line) {
  for (chunk in state$document$chunks) if (chunk$last < line) {
    if (length(chunk$options)) options(chunk$options)
    if (!identical(getwd(), chunk$folder)) setwd(chunk$folder)
    state$document$chunks[[1L]] <- NULL
    state$document$ended <- state$document$exits
  }
}

set_chunk_defaults <- function(...) {
  given <- list(...)
  if (is.null(names(given)) && length(given) == 1L) given <- as.list(given[[1L]])
  for (name in intersect(names(Filter(Negate(is.null), given)), c("child", "code", "file", "engine", "ref.label"))) {
    halt(paste0("A default for the chunk option ", name, " is not understood. Set it on each chunk."))
  }
  before <- state$document$defaults
  state$document$defaults[names(given)] <- given
  invisible(before)
}

# Whether the chunk's `eval` takes in the statement on these lines.
is_chosen <- function(chunk, lines) {
  if (!is.numeric(chunk$eval)) return(chunk$eval)
  # knitr counts each line that continues no statement, comments and blank lines included.
  place <- lines[[1L]] - chunk$first + 1L
  state$document$chunks[[1L]]$first <- chunk$first + lines[[2L]] - lines[[1L]]
  place %in% seq_len(place)[chunk$eval]
}

# The value of `code`, which runs the top-level statement on `lines`, if its chunk lets it run.
# `state$unfinished` lists the statements that did not run, or failed under `error=TRUE`.
in_chunk <- function(lines, code) {
  if (is.null(state$document)) return(code)
  close_chunks_before(lines[[1L]])
  chunk <- state$document$chunks[1L][[1L]]
  unfinished <- function() {
    state$unfinished <- c(state$unfinished, state$statement)
    invisible()
  }
  if (isTRUE(state$document$ended) || !is.null(chunk) && !is_chosen(chunk, lines)) return(unfinished())
  if (is.null(chunk) || chunk$on_error == 2) return(code)
  tryCatch(code, error = function(error) {
    # A missing package is this machine's fault, and would hide the results that need it.
    if (inherits(error, "packageNotFoundError") || !is.null(state$halted)) stop(error)
    adapt(lines[[1L]], paste("it failed, and went on under error=TRUE:", conditionMessage(error)))
    if (chunk$on_error == 1) state$document$chunks[[1L]]$eval <- FALSE
    unfinished()
  })
}
