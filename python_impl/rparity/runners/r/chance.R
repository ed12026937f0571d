# Watches what a script does with random numbers. `Chance` in chance.py describes the facts.

chance <- new.env()
# The splits that are kept hold about this many rows in all, and each counts as a 200th at least.
split_room <- 1e6
max_jumps <- 200L
# These draw for a plot's sake alone.
jittering <- list(ggplot2 = c("ggplot_build", "position_jitter", "position_jitterdodge"),
                  graphics = "stripchart", lattice = c("panel.xyplot", "panel.stripplot"))

random_seed <- function() globalenv()$.Random.seed

seed_stream <- function(seed, kind) {
  quietly <- if (kind == "Rounding") suppressWarnings else invisible
  quietly(chance$set_seed(seed, "Mersenne-Twister", "Inversion", kind))
  chance$start <- chance$left <- random_seed()
  chance$last <- ""
}

start_chance <- function(seed, kind) {
  list2env(envir = chance, list(
    seed = seed, own_seeds = integer(), rounding = NULL, seed_line = NULL, drew_first = FALSE,
    kinds = NULL, splits = list(), jumps = list(), room = split_room, singly = NULL, aside = FALSE
  ))
  seed_stream(seed, kind)
}

# The part of the script that counts starts afresh, from the last seed.
restart_chance <- function() {
  settle()
  seeds <- c(chance$seed, chance$own_seeds)
  seed_stream(if (length(seeds)) seeds[[length(seeds)]], chance$rng_kind()[[3L]])
}

chance_facts <- function() {
  settle()
  facts <- mget(c("own_seeds", "rounding", "seed_line", "kinds", "splits", "jumps", "singly"), chance)
  if (length(facts$splits)) facts$splits <- lapply(facts$splits, as_held, held_rows())
  facts$flags <- c(!identical(chance$start, random_seed()), chance$drew_first, chance$room <= 0,
                   chance$rng_kind()[[3L]] == "Rounding")
  facts[lengths(facts) > 0L]
}

# The row numbers in the script's variables: those of its tables, and its vectors of whole numbers.
held_rows <- function() {
  rows <- eapply(globalenv(), function(x) if (is.data.frame(x)) attr(x, "row.names") else x)
  Filter(function(x) is.integer(x) && !is.object(x), rows)
}

# A script may sort the rows that it drew, or make a mask of them, before it takes them.
as_held <- function(split, held) {
  held <- Filter(function(x) setequal(x, split$rows), held[lengths(held) == length(split$rows)])
  in_order <- !vapply(held, function(x) isTRUE(is.unsorted(x)), NA)
  is_table <- vapply(names(held), function(name) is.data.frame(globalenv()[[name]]), NA)
  telling <- if (any(is_table)) in_order[is_table] else in_order
  if (length(telling) && all(telling) && length(split$rows) < split$n) split$rows <- sort(split$rows)
  named <- function(pattern) any(grepl(pattern, names(held), ignore.case = TRUE))
  split$held_out <- named("test|valid|hold") && !named("train")
  split
}

# Closes a stretch of the stream. If nothing drew from it, no port needs to know where it began.
settle <- function() {
  if (!identical(random_seed(), chance$left)) {
    # The first number's last digits name the kinds, and are 403 for the default ones.
    if (!isTRUE(random_seed()[1L] %% 10000L == 403L)) chance$kinds <- chance$rng_kind()[1:2]
    if (!length(chance$own_seeds)) chance$drew_first <- TRUE
  } else if (chance$last == "jump") {
    chance$jumps[[length(chance$jumps)]] <- NULL
  } else if (chance$last == "split") {
    chance$splits[[length(chance$splits)]]$after <- integer()
  }
  chance$last <- ""
}

# Runs code whose draws no port makes, and whose seeds are not the script's.
aside <- function(code) {
  was <- chance$aside
  chance$aside <- TRUE
  on.exit(chance$aside <- was)
  code
}

# Whatever the calling function does to the stream, a port is to jump over.
jump_over <- function(frame = parent.frame()) {
  if (chance$aside) return()
  before <- random_seed()
  # Jumps in a row are one.
  joined <- chance$last == "jump" && identical(before, chance$left)
  mark <- if (joined) chance$jumps[[length(chance$jumps)]]$mark else before[1:4]
  if (joined || !identical(before, chance$left)) settle()
  chance$aside <- TRUE
  land <- function() {
    chance$aside <- FALSE
    chance$left <- random_seed()
    moved <- joined || !identical(before, chance$left)
    if (moved && !is.null(before) && length(chance$jumps) < max_jumps) {
      chance$jumps <- c(chance$jumps, list(list(mark = mark, after = chance$left)))
      chance$last <- "jump"
    }
  }
  do.call(on.exit, list(as.call(list(land)), TRUE), envir = frame)
}

keep_split <- function(by, n, rows, share = NULL) {
  if (chance$room <= 0) return()
  chance$room <- chance$room - max(length(rows), split_room / 200)
  split <- list(line = current_line(), by = by, n = n, rows = as.vector(rows), share = share,
                held_out = FALSE, after = random_seed())
  chance$splits <- c(chance$splits, list(split))
  if (!length(chance$own_seeds)) chance$drew_first <- TRUE
  chance$left <- random_seed()
  chance$last <- "split"
}

called_by <- function(frame, packages = NULL) {
  !chance$aside && environmentName(topenv(frame)) %in% c("R_GlobalEnv", packages)
}

# `sample.int` has drawn `picks`. Only the port can show whether they were rows.
note_sample <- function(picks, n, replace, prob) {
  replace <- as.logical(replace)
  if (if (replace) n != 2 else !is.null(prob)) return()
  through_sample <- identical(sys.function(sys.parent(2L)), sample)
  if (!called_by(parent.frame(2L + through_sample), "dplyr")) return()
  if (replace) {
    keep_split("sample", length(picks), which(picks == 1L), if (is.null(prob)) 0.5 else prob[[1L]] / sum(prob))
  } else {
    sorted <- any(vapply(sys.calls(), function(call) identical(call[[1L]], quote(sort)) ||
                           identical(call[[1L]], quote(`%in%`)), NA))
    keep_split("sample", n, if (sorted) sort(picks) else picks)
  }
}

# Beyond 200 items, R makes one weighted draw in another way if it is to replace it.
note_single <- function(n, replace) {
  if (as.logical(replace) && !chance$aside) chance$singly <- union(chance$singly, n)
}

watch_chance <- function() {
  list2env(list(set_seed = set.seed, rng_kind = RNGkind, aside = TRUE, room = 0), chance)
  patch("base", "set.seed", function(original) function(seed, ...) {
    force(seed)
    own <- !is.null(seed) && called_by(parent.frame(), c("base", "withr", "purrr"))
    if (own) settle()
    original(seed, ...)
    if (own) {
      if (!length(chance$own_seeds)) chance$seed_line <- current_line()
      chance$left <- random_seed()
      place <- length(chance$own_seeds)
      chance$own_seeds[[place + 1L]] <- as.integer(seed[[1L]])
      if (chance$left[[1L]] < 10000L) chance$rounding <- c(chance$rounding, place)
    }
    invisible()
  })
  patch("base", "RNGkind", function(original) function(...) {
    if (...length()) jump_over()
    original(...)
  })
  for (package in names(jittering)) for (name in jittering[[package]]) {
    patch(package, name, function(original) around(original, function(code) call("{", as.call(c(jump_over)), code)))
  }
  # A wrapper would slow each `sample(10, 1)`.
  patch("base", "sample.int", function(original) compiler::cmpfun(options = list(optimize = 3L), around(original, function(code) bquote({
    picks <- .(code)
    if (length(picks) > 1L) {
      if (.(chance)$room > 0) .(note_sample)(picks, n, replace, prob)
    } else if (!is.null(prob) && n > 200) .(note_single)(n, replace)
    picks
  }))))
  patch("caTools", "sample.split", function(original) function(Y, ...) {
    force(Y)
    taken <- aside(original(Y, ...))
    if (called_by(parent.frame())) keep_split("sample.split", length(taken), which(taken))
    taken
  })
  patch("caret", "createDataPartition", function(original) function(y, ...) {
    force(y)
    taken <- aside(original(y, ...))
    if (called_by(parent.frame())) {
      for (rows in if (is.list(taken)) taken else asplit(taken, 2L)) keep_split("createDataPartition", NROW(y), rows)
    }
    taken
  })
}

# The same function, with more around its body: its arguments, frame and dispatch stay as they were.
around <- function(original, wrap) {
  body(original) <- wrap(body(original))
  original
}
