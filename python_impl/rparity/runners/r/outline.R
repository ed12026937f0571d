# One walk over a script. It lists the sites (see outline.py) and returns the code to run.

# `first_site` numbers the sites of a sourced file on from those of its script.
read_script <- function(text, file, sizes, traced, first_site = 0L) {
  parsed <- parse(text = text, srcfile = srcfilecopy(file, text), keep.source = TRUE)
  sites <- list()
  resized <- printed <- numeric()
  own_functions <- defined_functions(parsed)
  counted <- if (length(sizes)) size_names(parsed, own_functions)

  add_site <- function(at, kind, e, name = "", scope = at$scope, ...) {
    site <- c(list(kind = kind, name = name, scope = scope, ...), facts_of(e), at)
    sites[[length(sites) + 1L]] <<- site[!duplicated(names(site))]
    first_site + length(sites)
  }

  walk <- function(e, at, last = FALSE) {
    name <- head_name(e)
    if (name == "{") return(walk_block(e, at, last))
    if (name == "if") return(walk_if(e, at, last))
    if (name %in% c("for", "while", "repeat")) return(walk_loop(e, at))
    if (is_assignment(e)) return(walk_assignment(e, at))
    if (name %in% installers) return(call(".rparity_adapt", at$line, "an install was skipped"))
    if (name == "p_load" && is.null(names(e))) return(without_pacman(e, at$line))
    drawing <- is_only_drawing(e, own_functions)
    kind <- if (last || name == "return") "return" else "use"
    e2 <- walk_inside(e, at)
    add_site(at, kind, e, copies = copied(e), drawing = drawing)
    if (!drawing) return(if (name %in% printers && !first_site) walk_printed(e2, e, at) else e2)
    if (name %in% simple_plots && !last && !any(c("~", "function") %in% all.names(e))) {
      return(call(".rparity_plot", at$line, e2, as.call(c(quote(list), arguments(e2)))))
    }
    call(".rparity_draw", at$line, e2)
  }

  add_printed <- function(e, at) {
    printed <<- c(printed, at$line)
    count <- sum(printed == at$line)
    name <- paste0("printed@", at$line, if (count > 1L) paste0(".", count))
    add_site(at, "assign", e, name, "", copies = copied(e))
    name
  }

  # `original` is `e` as the script has it.
  walk_printed <- function(e, original, at) {
    for (i in argument_places(e)) {
      if (!is.call(e[[i]]) || !is.call(original[[i]]) || isTRUE(!names(e)[i] %in% c("", "x"))) next
      e[[i]] <- if (head_name(e[[i]]) %in% c(printers, formatters)) walk_printed(e[[i]], original[[i]], at)
                else call(".rparity_printed", add_printed(original[[i]], at), e[[i]])
    }
    e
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
    add_site(at, "use", e[[2L]])
    at$guards <- c(at$guards, facts_of(e[[2L]])$reads)
    at$condition <- at$line
    e[2L] <- list(walk_inside(e[[2L]], at))
    for (i in seq_along(e)[-(1:2)]) e[i] <- list(walk(e[[i]], at, last))
    e
  }

  walk_loop <- function(e, at) {
    body <- length(e)
    counter <- if (body == 4L) e[[2L]]
    id <- add_site(at, "loop", if (body > 2L) e[[body - 1L]], name = c(as.character(counter), "")[[1L]])
    if (body > 2L) e[body - 1L] <- list(walk_inside(e[[body - 1L]], at))
    outermost <- !length(at$loops)
    at$loops <- c(at$loops, id - 1L)
    e[body] <- list(walk(e[[body]], at))
    if (!traced) return(e)
    e[[body]] <- call("{", call(".rparity_pass", id, counter), e[[body]])
    if (outermost) call(".rparity_loop", id, e) else e
  }

  walk_assignment <- function(e, at) {
    target <- target_of(e[[2L]])
    value <- e[[3L]]
    if (head_name(value) == "function") {
      e[[3L]] <- walk_function(value, at, target$name)
      return(e)
    }
    if (is_assignment(value)) {
      e[[3L]] <- walk_assignment(value, at)
      value <- value[[2L]]
    } else if (is_only_drawing(value, own_functions) && !head_name(value) %in% computing_plots) {
      add_site(at, "use", value, drawing = TRUE)
      e[[3L]] <- call(".rparity_figure", at$line, value, target$name)
      return(e)
    } else {
      e[3L] <- list(if (target$name %in% counted) resize(value) else value)
      e[3L] <- list(walk_inside(e[[3L]], at))
    }
    grows <- head_name(value) %in% c("c", "append", "rbind") && length(value) > 2L &&
      identical(value[[2L]], e[[2L]])
    kind <- if (grows) "append" else if (is.call(e[[2L]])) "element" else "assign"
    position <- facts_of(target$brackets)
    if ("length" %in% position$calls && target$name %in% position$reads) kind <- "append"
    stored <- if (grows) as.call(c(quote(c), arguments(value)[-1L])) else value
    facts <- facts_of(value)
    add <- function(name, scope, self = NULL) {
      add_site(at, kind, value, name, scope, position = position$reads, copies = copied(stored),
               reads = c(facts$reads, position$reads, self),
               subscripts = c(facts$subscripts, facts_of(e[[2L]])$subscripts))
    }
    if (!is.null(target$field)) add(target$field, ".", intersect(target$field, all.names(value)))
    id <- add(target$name, if (head_name(e) == "<<-") "" else at$scope)
    if (traced) call(".rparity_note", id, e, as.name(target$name)) else e
  }

  walk_function <- function(e, at, name) {
    named <- nzchar(name) && !nzchar(at$scope)
    if (named) at[c("scope", "function", "loops")] <- list(name, name, integer())
    if (!nzchar(at$scope)) at$scope <- "function"
    for (i in which(names(e[[2L]]) %in% counted)) {
      if (is.numeric(e[[2L]][[i]])) e[[2L]][[i]] <- resize(e[[2L]][[i]])
    }
    e[3L] <- list(walk(e[[3L]], at, last = TRUE))
    if (named) e[[3L]] <- call("{", call(".rparity_keep", name, names(e[[2L]])), e[[3L]])
    e
  }

  # Statements hide in the arguments of calls such as `sapply` and `tryCatch`.
  walk_inside <- function(e, at) {
    name <- head_name(e)
    if (!is.call(e) || name %in% c("quote", "bquote", "substitute", "expression", "~")) return(e)
    if (name == "function") return(walk_function(e, at, ""))
    if (name %in% c("{", "for", "while", "repeat") || is_assignment(e)) return(walk(e, at))
    # Rscript runs top-level code in frame 0, which scripts test as Python's test `__main__`.
    if (name == "sys.nframe" && !nzchar(at$scope) && !first_site) return(0L)
    if (name %in% editor_calls) return(call(".rparity_document", at$line))
    if (name %in% c("local", "with", "within") && !nzchar(at$scope)) at$scope <- "function"
    for (i in argument_places(e)) {
      if (name %in% c(size_calls, own_functions)) e[i] <- list(resize(e[[i]]))
      e[i] <- list(walk_inside(e[[i]], at))
    }
    e
  }

  resize <- function(e) {
    if (!is.numeric(e) || !isTRUE(e %in% sizes)) return(e)
    resized <<- c(resized, e)
    call(".rparity_size", match(e, sizes), e)
  }

  statements <- lapply(seq_along(parsed), function(i) {
    place <- attr(parsed, "srcref")[[i]]
    lines <- place[c(1L, 3L)]
    at <- list(line = lines[[1L]], statement = i - 1L, scope = "", `function` = "",
               loops = integer(), condition = 0L, guards = character())
    code <- walk(parsed[[i]], at)
    # R prints the value of a call that stands alone.
    shows <- if (!first_site && is_bare_value(parsed[[i]])) add_printed(parsed[[i]], at)
    list(code = code, shows = shows, place = place, lines = lines, sets = plainly_set(parsed[[i]]),
         double = is_assignment(parsed[[i]]) && is.double(parsed[[i]][[3L]]))
  })
  list(parsed = parsed, statements = statements, sites = sites, resized = resized)
}

# The names that `a <- b <- value` sets. `a <- a + 1` builds on a value, and replaces none.
plainly_set <- function(e) {
  names <- character()
  while (is_assignment(e) && !is.call(e[[2L]])) {
    names <- c(names, as.character(e[[2L]]))
    e <- e[[3L]]
  }
  if (head_name(e) == "function") names else setdiff(names, facts_of(e)$reads)
}

each_call <- function(e, action) {
  if (is.call(e)) action(e)
  if (is.call(e) || is.expression(e)) {
    for (i in seq_along(e)) if (is.call(e[[i]])) each_call(e[[i]], action)
  }
}

defined_functions <- function(parsed) {
  names <- character()
  each_call(parsed, function(e) {
    if (is_assignment(e) && head_name(e[[3L]]) == "function") names <<- c(names, target_of(e[[2L]])$name)
  })
  names
}

size_names <- function(parsed, own_functions) {
  names <- character()
  each_call(parsed, function(e) {
    if (head_name(e) %in% c(size_calls, own_functions)) names <<- c(names, all.vars(e))
  })
  names
}
