# What a script shows: the values given to shadows.R, autoprinted ones, and any other output.

seen <- new.env()

forget_shown <- function() {
  list2env(envir = seen, list(shown = list(), count = 0L, busy = 0L, texts = character(), made = list(),
                              printing = FALSE, put_out = FALSE, process = Sys.getpid(), own_messages = NULL,
                              wordings = gettext("subscript out of bounds", domain = "R")))
  heard("any")
}

# Counts each 50 texts that are shown or made. After many, compiling our own code repays its cost.
hurry <- function() if ((seen$busy <- seen$busy + 1L) == 60L) state$enable_jit(3L)

# Asks console.py. A cluster's worker may be sent a shadow, and has no such console.
heard <- function(what) if (seen$process == Sys.getpid()) .C(console, what)[[1L]] else ""

# Remembers the last few strings that were made from values, in case they are shown.
made <- function(how, call, values, text) {
  if (is.character(text) && length(text)) {
    if (length(seen$texts) > 100L) {
      hurry()
      seen$texts <- seen$texts[-(1:50)]
      seen$made <- seen$made[-(1:50)]
    }
    seen$texts <- c(seen$texts, .subset2(text, 1L))
    seen$made <- c(seen$made, list(list(how, call, values, text)))
  }
  text
}

# Each argument's code and value, whether it is a literal, and what its string was made from.
pieces <- function(how, call, values, before = Inf) {
  code <- as.list(call)[seq_along(values) + 1L]
  # `do.call` puts values where code would stand, and they may be long.
  is_constant <- !vapply(code, is.language, NA)
  code[is_constant & (lengths(code) != 1L | !vapply(code, is.atomic, NA))] <- list(NULL)
  literal <- vapply(code, is.character, NA)
  # Only `print` puts out a NULL. Elsewhere it stands for what is no value.
  if (how == "print" && is.null(values[[1L]])) how <- "print NULL"
  for (i in which(!literal)) values[i] <- list(own_words(values[[i]], code[[i]]))
  inner <- vector("list", length(values))
  for (i in which(!literal)) if (is.character(values[[i]]) && length(values[[i]])) {
    at <- which(seen$texts == .subset2(values[[i]], 1L))
    at <- max(0L, at[at < before])
    source <- if (at) seen$made[[at]]
    if (at && identical(as.vector(source[[4L]]), as.vector(values[[i]]))) {
      inner[[i]] <- pieces(source[[1L]], source[[2L]], source[[3L]], at)
    }
  }
  list(how, as.character(code), literal, lapply(values, shown_value), inner, is_constant)
}

# A condition is shown by its message, unless R worded that.
own_words <- function(x, code) {
  if (inherits(x, "condition")) x <- conditionMessage(x) else if (!is.character(x) || !is_message(code)) return(x)
  is_wording <- length(x) == 1L && x %in% seen$wordings
  # The names of `stopifnot` are the script's own.
  if (!is_wording || any(grepl(x, attr(state$script$parsed, "srcfile")$lines, fixed = TRUE))) x
}

is_message <- function(code) {
  is.call(code) && (head_name(code) == "conditionMessage" || head_name(code) == "$" && identical(code[[3L]], quote(message)))
}

# A call that is made for what it prints or draws gives NULL. `count` is from before the call.
is_by_product <- function(x, count) is.null(x) && seen$count > count

is_value <- function(x) !is.null(x) && !is_definition(x) && !inherits(x, figure_classes)

shown_value <- function(x) if (is_value(x)) portable(x)

# `by_name` is false where the printer was handed to another function, as in `lapply(x, print)`.
note_shown <- function(what, line, by_name = TRUE) {
  if (state$script$traced) return()
  if (seen$count >= limits$shown) halt(limits$too_much)
  if ((seen$count <- seen$count + 1L) %% 50L == 0L) hurry()
  add_to(seen, "shown", list(c(line, state$statement - 1L, by_name), what))
}

# A printing counts if it puts out something itself. So one under `sink` or `suppressMessages` does
# not, and what a script's own print method shows takes the place of the object.
begin_printing <- function(values) {
  force(values)
  if (!seen$printing) note_other_output()
  outer <- c(seen$printing, seen$printing && (nzchar(heard("any")) || seen$put_out))
  seen$printing <- TRUE
  seen$put_out <- FALSE
  outer
}

end_printing <- function(outer, how, call, arguments, values) {
  put_out <- nzchar(heard("any")) || seen$put_out
  seen$printing <- outer[[1L]]
  seen$put_out <- outer[[2L]]
  if (put_out && length(values)) note_shown(pieces(how, arguments, values), current_line(), head_name(call) == how)
}

note_other_output <- function() {
  text <- heard("text")
  if (nzchar(text)) note_shown(pieces("output", quote(list(x)), list(text)), state$line)
}

# Only the text of another process is known: of a fork, as in `mclapply`, or of a program.
note_children <- function() {
  text <- heard("children")
  if (nzchar(text)) note_shown(pieces("children", quote(list(x)), list(text)), state$line)
}

# The value of a top-level statement. No one reads the text, so it is made only for its effects.
autoprint <- function(code, value, count) {
  # Drawing takes long, and changes no result unless it moves R's random stream.
  if (inherits(value, figure_classes) && any(grepl("jitter", all.names(state$script$parsed)))) {
    draw(state$line, print(value))
  }
  is_answer <- is.null(value) && !is_by_product(value, count) && head_name(code) %in% state$script$how$functions
  if (!(is_value(value) || is_answer) || is_drawing(code) || is_silent_update(value)) return()
  if (head_name(code) == "setGeneric") return()
  outer <- begin_printing(value)
  on.exit(end_printing(outer, "print", quote(print()), call("list", code), list(value)))
  has_effects <- sink.number() || is.environment(value) || (is.object(value) && has_own_method(value, c("print", "format")))
  if (isS4(value)) methods::show(value) else if (has_effects) print(value) else seen$put_out <- TRUE
}

# data.table's `:=` gives a visible value, and keeps it from being printed.
is_silent_update <- function(x) {
  inherits(x, "data.table") && isNamespaceLoaded("data.table") && !data.table::shouldPrint(x)
}
