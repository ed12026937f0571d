# Answers the host: loads a script once, then runs it statement by statement.

state <- new.env()
scripts <- new.env()

start <- function() {
  state$redirecting <- FALSE
  # The JIT would spend longer on our own code than it could save. Scripts are compiled on loading.
  state$enable_jit <- compiler::enableJIT
  state$enable_jit(0L)
  install_patches()
  start_chunks()
  start_showing()
  list2env(envir = .AutoloadEnv, list(
    .rparity_adapt = adapt,
    .rparity_draw = draw,
    .rparity_plot = draw_simple,
    .rparity_figure = draw_figure,
    .rparity_document = function(line) {
      adapt(line, "RStudio was not asked for the script's path")
      list(path = script_path())
    },
    .rparity_size = function(i, was) `storage.mode<-`(state$sizes[[i]], typeof(was)),
    .rparity_keep = function(name, parameters) {
      calls <- state$frames[[name]]
      if (length(calls) <= limits$calls) state$frames[[name]] <- c(calls, list(list(parent.frame(), parameters)))
      TRUE
    }
  ))
  function(message) {
    tryCatch({
      request <- unserialize(message)
      packed(if (is.null(request$text)) run_script(request) else load_script(request))
    }, error = function(error) packed(list(error = conditionMessage(error), line = 0L, missing = NULL)))
  }
}

packed <- function(reply) serialize(reply, NULL, xdr = FALSE, version = 2L)

add_to <- function(env, name, item) {
  force(item)
  items <- env[[name]]
  env[[name]] <- NULL  # With one reference left, the list grows in place.
  items[[length(items) + 1L]] <- item
  env[[name]] <- items
}

adapt <- function(line, what) {
  note <- paste(line, what)
  if (length(state$adapted) < 100L && !any(state$adapted == note)) state$adapted <- c(state$adapted, note)
  invisible()
}

load_script <- function(request) {
  limits <<- request$limits
  if (request$forget) rm(list = ls(scripts), envir = scripts)
  script <- read_script(request$text, "", request$how)
  script$traced <- request$traced
  script$plain <- !request$traced && is_plain(script$rewritten)
  scripts[[request$key]] <- script
  list(statements = length(script$code), plain = script$plain)
}

# The innermost line of the script that is running. Lines of sourced files do not count.
current_line <- function() {
  for (call in rev(sys.calls())) {
    place <- attr(call, "srcref")
    if (identical(attr(place, "srcfile")$filename, "")) return(place[[1L]])
  }
  state$line
}

run_script <- function(request) {
  request <- c(request, unserialize(request$plan))
  script <- scripts[[request$key]]
  list2env(envir = state, list(
    script = script, plain = script$plain, tables = request$tables, sizes = request$sizes,
    resized = script$resized, adapted = character(), shapes = list(), frames = new.env(),
    halted = NULL, failed = NULL, missing = NULL, figures = list(), replaced = list(),
    document = NULL, unfinished = integer(), forget_draws = invisible
  ))
  if (script$plain) on.exit(rm(list = names(globalenv()), envir = globalenv()))
  collect_trace <- if (script$traced) start_trace(request$watch)
  if (!script$plain) {
    if (script$traced) state$enable_jit(3L)  # The trace's hooks run often enough to repay it.
    # Forks share the worker's temporary folder, so each starts by emptying it.
    unlink(tempdir(), recursive = TRUE)
    dir.create(tempdir())
  }
  if (script$needs_jit) state$enable_jit(3L)
  start_chance(request$seed, request$sample_kind)
  forget_shown()
  state$redirecting <- TRUE
  failure <- tryCatch(
    withCallingHandlers(run_statements(script, request),
                        error = function(error) state$failed <- current_line()),
    error = function(error) list(message = conditionMessage(error), line = c(state$failed, state$line)[[1L]],
                                 missing = packages_lacking(error)),
    rparity_halt = function(halt) state$halted
  )
  state$redirecting <- FALSE
  state$enable_jit(0L)
  if (script$traced) return(c(collect_trace(), whole = is.null(failure)))
  if (!is.null(failure)) return(list(error = failure$message, line = failure$line, missing = failure$missing))
  # R would finish these files as it exits.
  if (!script$plain) for (open in getAllConnections()[-(1:3)]) try(flush(getConnection(open)), silent = TRUE)
  reply <- list(
    variables = c(variables_in(globalenv()), local_variables()),
    shown = seen$shown, replaced = state$replaced, unfinished = state$unfinished - 1L,
    adapted = state$adapted, shapes = state$shapes, resized = state$resized, chance = chance_facts()
  )
  reply[lengths(reply) > 0L]
}

run_statements <- function(script, request) {
  for (i in seq_along(request$runs)) {
    lines <- script$places[[i]][c(1L, 3L)]
    state$line <- lines[[1L]]
    state$statement <- i
    if (i == request$first && i > 1L) {
      restart_chance()
      state$forget_draws()
    }
    for (name in request$replaces[[i]]) keep_replaced(name, i)
    if (request$runs[[i]]) in_chunk(lines, {
      count <- seen$count
      # Unlike `eval`, this gives a stray `return` nothing to return from, as under Rscript.
      result <- withVisible(do.call(`{`, script$code[i], envir = globalenv()))
      if (result$visible) autoprint(script$written[[i]], result$value, count)
    })
    if (!state$plain) {
      note_other_output()
      note_children()
      shadow_generics()
    }
    if (!is.null(state$halted)) return(state$halted)
    for (name in request$sets[[i]]) set_variable(name, request$values[[name]], script$written[[i]])
  }
}

keep_replaced <- function(name, statement) {
  value <- shown_value(get0(name, globalenv(), inherits = FALSE))
  if (!is.null(value)) add_to(state, "replaced", list(name, statement - 1L, value))
}

set_variable <- function(name, value, statement) {
  # `N = 100` makes a double in R, which cannot overflow as an integer can.
  if (is.double(statement[[3L]]) && is.integer(value) && length(value) == 1L && !is.object(value)) {
    storage.mode(value) <- "double"
  }
  assign(name, if (is.list(value) || is.object(value)) restored(value) else value, globalenv())
}

# The variables of the script's functions, such as `main`, unless they ran as often as helpers do.
local_variables <- function() {
  found <- list()
  for (name in names(state$frames)) {
    calls <- state$frames[[name]]
    if (length(calls) <= limits$calls) for (i in seq_along(calls)) {
      variables <- variables_in(calls[[i]][[1L]], calls[[i]][[2L]])
      number <- if (length(calls) > 1L) paste0("#", i) else ""
      found[sprintf("%s(%s).%s", name, number, names(variables))] <- variables
    }
  }
  found
}
