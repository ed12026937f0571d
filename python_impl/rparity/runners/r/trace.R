# The hooks of a traced run. `Trace` in run.py describes what they record.

start_trace <- function(watch) {
  modes <- watch$modes
  since <- watch$since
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
    if (is.na(mode) || mode == 0L || state$statement < since) return(invisible(value))
    if (recording) {
      record(id, switch(mode, value, if (length(variable) <= watch$max_state) variable else value,
                        value[length(value)]))
    } else if (!open_loops && taken[[id]] < watch$snapshots_per_site) {
      taken[[id]] <<- taken[[id]] + 1L
      size <- if (is.data.frame(variable)) prod(dim(variable)) else length(variable)
      if (size <= room) snapshots[[length(snapshots) + 1L]] <<- list(id - 1L, iteration, portable(variable))
      if (size <= room) room <<- room - size
    }
    invisible(value)
  }

  main <- 0L
  loop <- function(id, code) {
    starts <- !main && isTRUE(modes[id] == 1L) && state$statement >= since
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

  log_draws <- function(family, n, a, b = 0) {
    n <- min(if (length(n) == 1L) n else length(n), watch$max_draws - drawn)
    if (n < 1L || chance$aside) return()
    draws[, drawn + seq_len(n)] <<- rbind(family, rep_len(a, n), rep_len(b, n), iteration, -1)
    drawn <<- drawn + as.integer(n)
  }
  # How many draws each function makes, and from which arguments.
  logged <- alist(
    runif = c(n, min, max), sample = c(size, if (replace) n else n - seq_len(size) + 1),
    rbeta = c(n, shape1, shape2), rnorm = c(n, mean, sd), rlnorm = c(n, meanlog, sdlog), rexp = c(n, rate),
    rgamma = c(n, shape, scale), rchisq = c(n, df), rt = c(n, df), rweibull = c(n, shape, scale),
    rbinom = c(n, size, prob), rpois = c(n, lambda), rgeom = c(n, prob), rmultinom = c(n, size, length(prob))
  )
  for (name in names(logged)) {
    log <- as.call(c(log_draws, match(name, unlist(watch$families)) - 1, as.list(logged[[name]])[-1L]))
    logging <- function(original) around(original, function(code) call("{", log, code))
    if (name == "sample") patch("base", "sample.int", logging) else patch("stats", name, logging)
  }

  list2env(list(.rparity_note = note, .rparity_loop = loop, .rparity_pass = pass), .AutoloadEnv)
  state$forget_draws <- function() drawn <<- placed <<- 0L
  function() list(events = events[seq_len(used)], draws = c(draws[, seq_len(drawn)]), snapshots = snapshots)
}
