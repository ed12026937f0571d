# What a script shows. These shadows stand just before base on the search path, so the script's own
# calls reach them and a package's do not. No function of the script is changed.

start_showing <- function() {
  list2env(envir = .AutoloadEnv, list(
    print = function(x, ...) show("print", substitute(list(x)), list(x), print(x, ...)),
    cat = function(..., file = "", sep = " ", fill = FALSE, labels = NULL, append = FALSE) {
      show("cat", substitute(list(...)), if (is_screen(file)) list(...),
           cat(..., file = file, sep = sep, fill = fill, labels = labels, append = append))
    },
    message = function(..., domain = NULL, appendLF = TRUE) {
      show("cat", substitute(list(...)), Filter(is.atomic, list(...)),
           message(..., domain = domain, appendLF = appendLF))
    },
    writeLines = function(text, con = stdout(), ...) {
      show("cat", substitute(list(text)), if (is_screen(con)) list(text), writeLines(text, con, ...))
    },
    paste = function(..., sep = " ", collapse = NULL, recycle0 = FALSE) {
      made("paste", substitute(list(...)), list(...), paste(..., sep = sep, collapse = collapse, recycle0 = recycle0))
    },
    paste0 = function(..., collapse = NULL, recycle0 = FALSE) {
      made("paste0", substitute(list(...)), list(...), paste0(..., collapse = collapse, recycle0 = recycle0))
    },
    sprintf = function(fmt, ...) made("sprintf", substitute(list(fmt, ...)), list(fmt, ...), sprintf(fmt, ...))
  ))
  for (name in c("format", "formatC", "prettyNum", "toString")) {
    assign(name, formatter(get(name, baseenv())), .AutoloadEnv)
  }
}

formatter <- function(original) {
  force(original)
  function(x, ...) {
    if (!is.numeric(x)) return(original(x, ...))
    made("format", substitute(list(x)), list(x), original(x, ...))
  }
}

is_screen <- function(file) identical(file, "") || (inherits(file, "terminal") && file > 0L)

seen <- new.env()

forget_shown <- function() {
  list2env(envir = seen, list(shown = list(), count = 0L, texts = character(), made = list(), muted = FALSE))
}

# Remembers the last few strings that were made from values, in case they are shown.
made <- function(how, call, values, text) {
  if (is.character(text) && length(text)) {
    if (length(seen$texts) > 100L) {
      seen$texts <- seen$texts[-(1:50)]
      seen$made <- seen$made[-(1:50)]
    }
    seen$texts <- c(seen$texts, text[[1L]])
    seen$made <- c(seen$made, list(list(how, call, values, text)))
  }
  text
}

# Each argument's code and value, whether it is a literal, and what its string was made from.
pieces <- function(how, call, values, before = Inf) {
  code <- as.list(call)[seq_along(values) + 1L]
  literal <- vapply(code, is.character, NA)
  inner <- vector("list", length(values))
  for (i in which(!literal)) if (is.character(values[[i]]) && length(values[[i]])) {
    at <- which(seen$texts == values[[i]][[1L]])
    at <- max(0L, at[at < before])
    source <- if (at) seen$made[[at]]
    if (identical(source[[4L]], values[[i]])) inner[[i]] <- pieces(source[[1L]], source[[2L]], source[[3L]], at)
  }
  list(how, as.character(code), literal, lapply(values, shown_value), inner)
}

is_value <- function(x) !is.null(x) && !is.function(x) && !inherits(x, figure_classes)

shown_value <- function(x) if (is_value(x)) portable(x)

note_shown <- function(what, line = current_line()) {
  if (state$script$traced) return()
  if (seen$count >= limits$shown) halt(limits$too_much)
  shown <- seen$shown
  seen$shown <- NULL  # With one reference left, the list grows in place.
  shown[[seen$count <- seen$count + 1L]] <- list(c(line, state$statement - 1L), what)
  seen$shown <- shown
}

# `output` does the printing. What a script's own print method shows replaces the object itself.
show <- function(how, call, values, output) {
  values
  before <- seen$count
  if (!seen$muted) {
    mute(TRUE)
    on.exit(mute(FALSE))
  }
  result <- withVisible(output)
  if (length(values) && seen$count == before && !sink.number()) note_shown(pieces(how, call, values))
  if (result$visible) result$value else invisible(result$value)
}

# While it is not muted, console.py keeps the output, so that no other printer's goes unseen.
mute <- function(muted) {
  seen$muted <- muted
  if (!state$plain) .C(console, if (muted) "mute" else "listen")
}

note_other_output <- function() {
  text <- .C(console, "take")[[1L]]
  if (nzchar(text)) note_shown(pieces("output", quote(list(x)), list(text)), state$line)
}

# The value of a top-level statement. No one reads the text, so it is made only for its effects.
autoprint <- function(code, value) {
  # Drawing takes long, and changes no result unless it moves R's random stream.
  if (inherits(value, figure_classes) && any(grepl("jitter", all.names(state$script$parsed)))) {
    draw(state$line, print(value))
  }
  if (!is_value(value) || is_drawing(code)) return()
  methods <- outer(c("print.", "format."), oldClass(value), paste0)
  own <- any(methods %in% names(globalenv())) || (isS4(value) && !is.null(globalenv()$`.__T__show:methods`))
  show("print", call("list", code), list(value), if (own || sink.number()) print(value))
}
