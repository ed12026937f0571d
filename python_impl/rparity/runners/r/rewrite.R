# The code to run: a script with its plots and installs made harmless, and resized or traced if asked.
# A function is left as it is, unless `how$kept` says that nothing can see its code.

head_name <- function(e) {
  if (!is.call(e)) return("")
  f <- e[[1L]]
  if (is.call(f) && head_name(f) %in% c("::", ":::", "$")) f <- f[[3L]]
  if (is.symbol(f) || is.character(f)) as.character(f) else ""
}

# The places of a call's arguments, without the empty ones in `x[i, ]`.
argument_places <- function(e) {
  places <- seq_along(e)[-1L]
  places[vapply(places, function(i) !identical(e[[i]], quote(expr = )), NA)]
}

arguments <- function(e) lapply(argument_places(e), function(i) e[[i]])

is_assignment <- function(e) head_name(e) %in% c("<-", "=", "<<-") && length(e) == 3L

# The `x` of `x$a[i]`.
target_name <- function(e) if (is.call(e)) target_name(e[[2L]]) else as.character(e)

# The operations of `a + b - c`, from the first. A long sum is too deep a tree to recurse into.
left_chain <- function(e, operators = c("+", "-", "*", "/", "&", "|", "&&", "||")) {
  chain <- list()
  while (head_name(e) %in% operators && length(e) == 3L) {
    chain[[length(chain) + 1L]] <- e
    e <- e[[2L]]
  }
  rev(chain)
}

# Sizes are literals where they count something, not in `log(n, 10)` or `round(x, 10)`.
size_calls <- c(":", "integer", "numeric", "double", "logical", "character", "vector", "rep", "seq",
                "seq_len", "sample", "sample.int", "matrix", "array", "head", "tabulate", "runif",
                "rnorm", "rbeta", "<", "<=")

# The names that stand in such calls.
size_names <- function(e, counting) {
  if (!any(all.names(e) %in% counting)) return()
  chain <- left_chain(e)
  parts <- if (length(chain)) c(chain[[1L]][[2L]], lapply(chain, `[[`, 3L)) else as.list(e)
  c(if (head_name(e) %in% counting) all.vars(e), unlist(lapply(Filter(is.call, parts), size_names, counting)))
}

# `how` is what script.py sends. A traced site is known by its file, line and name.
read_script <- function(text, file, how) {
  parsed <- parse(text = text, srcfile = srcfilecopy(file, text), keep.source = TRUE)
  resized <- numeric()
  own_functions <- c(how$functions, names(Filter(is.function, as.list(globalenv()))))
  counting <- c(size_calls, own_functions)
  counted <- if (length(how$sizes)) size_names(parsed, counting)
  everywhere <- length(how$sizes) || length(how$sites)
  names_used <- unique(all.names(parsed))
  triggers <- c(drawing_calls, presenters, installers, editor_calls, "p_load", "sys.nframe", "opts_chunk",
                "opts_knit", how$kept, grep(drawing_prefixes, names_used, value = TRUE))
  triggers <- intersect(names_used, triggers)
  is_plain_code <- function(e) !is.call(e) || (!everywhere && !any(all.names(e) %in% triggers))
  known <- rev(which(!is.na(how$sites)))
  ids <- list2env(structure(as.list(known), names = how$sites[known]), parent = emptyenv())
  site <- function(line, name) get0(paste(basename(file), line, name), ids, ifnotfound = NA)

  walk <- function(e, at, last = FALSE) {
    if (is_plain_code(e)) return(e)
    name <- head_name(e)
    if (name == "{") return(walk_block(e, at, last))
    if (name == "if") return(walk_if(e, at, last))
    if (name %in% c("for", "while", "repeat")) return(walk_loop(e, at))
    if (is_assignment(e)) return(walk_assignment(e, at))
    if (name %in% installers) return(call(".rparity_adapt", at$line, "an install was skipped"))
    if (name == "p_load" && is.null(names(e))) return(without_pacman(e, at$line))
    inner <- walk_inside(e, at)
    if (!is_only_drawing(e, own_functions)) return(inner)
    if (name %in% simple_plots && !last && !any(c("~", "function") %in% all.names(e))) {
      return(call(".rparity_plot", at$line, inner, as.call(c(quote(list), arguments(inner)))))
    }
    call(".rparity_draw", at$line, inner)
  }

  walk_block <- function(e, at, last) {
    lines <- attr(e, "srcref")
    for (i in seq_along(e)[-1L]) {
      if (!is.null(lines)) at$line <- lines[[i]][[1L]]
      e[i] <- list(walk(e[[i]], at, last && i == length(e)))
    }
    e
  }

  walk_if <- function(e, at, last) {
    e[2L] <- list(walk_inside(e[[2L]], at))
    for (i in seq_along(e)[-(1:2)]) e[i] <- list(walk(e[[i]], at, last))
    e
  }

  walk_loop <- function(e, at) {
    body <- length(e)
    counter <- if (body == 4L) e[[2L]]
    if (body > 2L) e[body - 1L] <- list(walk_inside(e[[body - 1L]], at))
    outermost <- !at$looping
    at$looping <- TRUE
    e[body] <- list(walk(e[[body]], at))
    id <- site(at$line, paste0("loop ", as.character(counter)))
    if (is.na(id)) return(e)
    e[[body]] <- call("{", call(".rparity_pass", id, counter), e[[body]])
    if (outermost) call(".rparity_loop", id, e) else e
  }

  walk_assignment <- function(e, at) {
    name <- target_name(e[[2L]])
    value <- e[[3L]]
    if (head_name(value) == "function") {
      e[[3L]] <- walk_function(value, at, name)
    } else if (is_only_drawing(value, own_functions) && !head_name(value) %in% computing_plots) {
      e[[3L]] <- call(".rparity_figure", at$line, value, name)
    } else {
      e[3L] <- list(walk_inside(if (name %in% counted) resize(value) else value, at))
      if (!is.na(id <- site(at$line, name))) e <- call(".rparity_note", id, e, as.name(name))
    }
    e
  }

  walk_function <- function(e, at, name) {
    kept <- name %in% how$kept && !at$inner
    if (!kept && !everywhere) return(e)
    if (nzchar(name) && !at$inner) at$looping <- FALSE
    at$inner <- TRUE
    for (i in which(names(e[[2L]]) %in% counted)) {
      if (is.numeric(e[[2L]][[i]])) e[[2L]][[i]] <- resize(e[[2L]][[i]])
    }
    e[3L] <- list(walk(e[[3L]], at, last = TRUE))
    # Braces would hide the line of a body that has none.
    if (kept) e[[3L]] <- call("if", call(".rparity_keep", name, names(e[[2L]])), e[[3L]])
    e
  }

  # Statements hide in the arguments of calls such as `sapply` and `tryCatch`.
  walk_inside <- function(e, at) {
    name <- head_name(e)
    if (is_plain_code(e) || name %in% c("quote", "bquote", "substitute", "expression", "~")) return(e)
    if (name == "function") return(walk_function(e, at, ""))
    if (name %in% c("{", "for", "while", "repeat") || is_assignment(e)) return(walk(e, at))
    # Rscript runs top-level code in frame 0, which scripts test as Python's test `__main__`.
    if (name == "sys.nframe" && !at$inner && !nzchar(file)) return(0L)
    if (name %in% editor_calls) return(call(".rparity_document", at$line))
    if (length(chain <- left_chain(e))) return(walk_chain(chain, at))
    for (i in argument_places(e)) {
      e[i] <- list(walk_inside(if (name %in% counting) resize(e[[i]]) else e[[i]], at))
    }
    e
  }

  walk_chain <- function(chain, at) {
    e <- walk_inside(chain[[1L]][[2L]], at)
    for (step in chain) e <- as.call(list(step[[1L]], e, walk_inside(step[[3L]], at)))
    e
  }

  resize <- function(e) {
    if (!is.numeric(e) || !isTRUE(e %in% how$sizes)) return(e)
    resized <<- c(resized, e)
    call(".rparity_size", match(e, how$sizes), e)
  }

  places <- attr(parsed, "srcref")
  written <- code <- as.list(parsed)
  for (i in which(!vapply(code, is_plain_code, NA))) {
    written[i] <- list(presented(code[[i]]))
    code[i] <- list(walk(written[[i]], list(line = places[[i]][[1L]], inner = FALSE, looping = FALSE)))
  }
  # Compiled code assumes that R's own operators and primitives keep their meaning.
  compiles <- !any(vapply(mget(how$functions, baseenv(), ifnotfound = list(NULL)), is.primitive, NA))
  repeats <- vapply(code, function(e) compiles && any(c("for", "while", "repeat", "function") %in% all.names(e)), NA)
  compiled <- code
  # Among very many, most run once. R's JIT then picks those that are worth it, as under Rscript.
  needs_jit <- sum(repeats) > 30L && !nzchar(file)
  for (i in which(repeats & !needs_jit)) {
    # The compiler runs out of stack on a long sum, which then runs as it is.
    try(compiled[[i]] <- compiler::compile(code[[i]], options = list(suppressAll = TRUE), srcref = places[[i]]),
        silent = TRUE)
  }
  list(parsed = parsed, written = written, rewritten = code, code = compiled, places = places, resized = resized,
       how = how, needs_jit = needs_jit)
}
