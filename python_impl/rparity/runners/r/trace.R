# The hooks of a traced run. `Trace` in run.py describes what they record.

start_trace <- function(watch) {
  modes <- watch$modes
  events <- numeric(watch$budget + 2L * watch$max_event + 4L)
  used <- iteration <- drawn <- placed <- open_loops <- 0L
  recording <- FALSE
  draws <- matrix(0, 5L, watch$max_draws)
  snapshots <- list()
  taken <- integer(length(modes))
  room <- watch$max_snapshot_elements

  record <- function(id, value) {
    if (is.factor(value)) value <- as.character(value)
    if (is.character(value) && length(value) == 1L) value <- utf8ToInt(value)
    n <- if (is.numeric(value) || is.logical(value)) length(value) else 0L
    if (n > watch$max_event || used > watch$budget + watch$max_event) n <- 0L
    if (used + n + 2L > length(events)) halt_trace()
    events[used + seq_len(n + 2L)] <<- if (n) c(id - 1L, n, if (is.matrix(value)) t(value) else value) else c(id - 1L, 0)
    used <<- used + n + 2L
  }

  halt_trace <- function() {
    state$halted <- list(full = TRUE)
    stop(structure(class = c("rparity_halt", "condition"), list(message = "")))
  }

  note <- function(id, value, variable) {
    value
    if (placed < drawn) {
      draws[5L, (placed + 1L):drawn] <<- id - 1L
      placed <<- drawn
    }
    mode <- modes[id]
    if (is.na(mode) || mode == 0L) return(invisible(value))
    if (recording) {
      record(id, switch(mode, value, if (length(variable) <= watch$max_state) variable else value,
                        value[length(value)]))
    } else if ((!open_loops || (!main && is.data.frame(variable))) && taken[[id]] < watch$snapshots_per_site) {
      taken[[id]] <<- taken[[id]] + 1L
      size <- if (is.data.frame(variable)) prod(dim(variable)) else length(variable)
      if (size <= room) snapshots[[length(snapshots) + 1L]] <<- list(id - 1L, iteration, portable(variable))
      if (size <= room) room <<- room - size
    }
    invisible(value)
  }

  main <- 0L
  loop <- function(id, code) {
    starts <- !main && isTRUE(modes[id] == 1L)
    if (starts) main <<- id
    open_loops <<- open_loops + 1L
    on.exit({
      open_loops <<- open_loops - 1L
      if (starts) recording <<- as.logical(main <<- 0L)
    })
    code
  }

  pass <- function(id, counter) {
    if (id == main) {
      if (used > watch$budget) halt_trace()
      iteration <<- iteration + 1L
      recording <<- iteration >= watch$first
    }
    if (recording) record(id, counter)
  }

  log_draws <- function(family, n, a, b) {
    n <- min(if (length(n) == 1L) n else length(n), watch$max_draws - drawn)
    if (n < 1L) return()
    draws[, drawn + seq_len(n)] <<- rbind(family, rep_len(a, n), rep_len(b, n), iteration, -1)
    drawn <<- drawn + as.integer(n)
  }
  patch("stats", "runif", function(original) function(n, min = 0, max = 1) {
    log_draws(0, n, min, max)
    original(n, min, max)
  })
  patch("base", "sample.int", function(original) function(n, size = n, replace = FALSE, ...) {
    log_draws(1, size, if (replace) n else n - seq_len(size) + 1, 0)
    original(n, size, replace, ...)
  })
  patch("stats", "rbeta", function(original) function(n, shape1, shape2, ...) {
    log_draws(2, n, shape1, shape2)
    original(n, shape1, shape2, ...)
  })
  patch("stats", "rnorm", function(original) function(n, mean = 0, sd = 1) {
    log_draws(3, n, mean, sd)
    original(n, mean, sd)
  })

  list2env(list(.rparity_note = note, .rparity_loop = loop, .rparity_pass = pass), .AutoloadEnv)
  state$forget_draws <- function() drawn <<- placed <<- 0L
  function() list(events = events[seq_len(used)], draws = c(draws[, seq_len(drawn)]), snapshots = snapshots)
}
