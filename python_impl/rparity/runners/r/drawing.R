# Plots, viewers and installers. None of them can change a result, so none may stop a script.

# Called on their own line, these only need their arguments worked out.
simple_plots <- c("hist", "barplot", "plot", "lines", "points", "abline", "legend", "title", "grid")
# These also compute, so their failure counts where their value is kept.
computing_plots <- c("hist", "barplot", "boxplot")
drawing_calls <- scan(file.path(folder, "drawing.txt"), "", quiet = TRUE)
# These only dress up the table that they are given, so that table is what is shown.
presenters <- c("kable", "kbl", "kable_styling", "pander", "datatable", "flextable", "gt")
drawing_prefixes <- "^(geom_|theme_|facet_|coord_|scale_[xycf]|dev\\.|grid\\.)"
drawing_packages <- c(
  "ggplot2", "lattice", "plotly", "ElemStatLearn", "cluster", "rpart.plot", "corrplot", "gridExtra",
  "RColorBrewer", "viridis", "scales", "ggthemes", "cowplot", "patchwork", "ggpubr", "GGally", "png",
  "jpeg", "magick", "imager", "knitr", "rmarkdown", "kableExtra", "IRdisplay", "rstudioapi", "repr",
  "pacman"
)
# A script may do without these, unless it calls a function of base R that they replace.
masking_packages <- c("tidyverse", "dplyr", "tidyr", "readr", "tibble", "magrittr", "reshape2",
                      "caTools", "caret", "e1071", "class", "rpart", "randomForest", "MASS")
masked_names <- c("filter", "lag", "intersect", "setdiff", "setequal", "union", "date")
installers <- c("install.packages", "update.packages", "install_github", "install_version")
# Scripts ask RStudio for their own path.
editor_calls <- c("getActiveDocumentContext", "getSourceEditorContext")

# `p_load(a, b)` installs and loads. Only the loading is kept.
without_pacman <- function(e, line) {
  loads <- lapply(arguments(e), function(package) call("library", package))
  as.call(c(quote(`{`), call(".rparity_adapt", line, "an install was skipped"), loads))
}

presented <- function(e) {
  call <- if (head_name(e) == "%>%") e[[3L]] else e
  if (head_name(call) %in% presenters && length(e) > 1L) presented(e[[2L]]) else e
}

figure_classes <- c("gg", "trellis", "htmlwidget", "recordedplot", "grob")

is_drawing <- function(e) {
  for (step in rev(chain <- left_chain(e, "+"))) if (is_drawing(step[[3L]])) return(TRUE)
  if (length(chain)) e <- chain[[1L]][[2L]]
  name <- head_name(e)
  if (!is.call(e) || isFALSE(e$plot)) return(FALSE)
  wrappers <- c("%>%", "print", "(", "invisible", "suppressWarnings", "suppressMessages")
  if (name %in% wrappers) return(any(vapply(arguments(e), is_drawing, NA)))
  name %in% c(drawing_calls, presenters) || grepl(drawing_prefixes, name) ||
    (name == "set" && any(c("opts_chunk", "opts_knit") %in% all.names(e[[1L]])))
}

# A plot whose arguments assign, draw random numbers or run the script's own code is more than a plot.
is_only_drawing <- function(e, own_functions) {
  effects <- c("<-", "=", "<<-", "assign", "sample", "sample.int", "runif", "rnorm", "rbeta")
  is_drawing(e) && !any(all.names(e) %in% c(effects, own_functions))
}

# What stands in for a plot that failed. Being a function, it cannot pass for a result.
undrawn <- function() NULL

# Only now is it known which functions the script's sourced files define.
runs_own_code <- function(code) {
  functions <- lapply(all.names(code), get0, globalenv(), "function", FALSE, ifnotfound = undrawn)
  !all(vapply(functions, identical, NA, undrawn))
}

draw <- function(line, plot, code = substitute(plot)) {
  if (!state$plain && runs_own_code(code)) return(plot)
  tryCatch(plot, error = function(error) {
    adapt(line, paste("drawing failed, and the script went on:", conditionMessage(error)))
    undrawn
  })
}

# A plain script leaves the worker as it was, so it opens no device.
draw_simple <- function(line, plot, arguments) {
  if (!state$plain) return(invisible(draw(line, plot, substitute(plot))))
  adapt(0L, "its plots were not drawn")
  invisible(draw(line, arguments))
}

# A variable is no result for as long as it holds this plot.
draw_figure <- function(line, plot, name) {
  figure <- draw(line, plot, substitute(plot))
  if (!runs_own_code(substitute(plot))) state$figures[name] <- list(figure)
  figure
}

missing_package <- function(package, names_used) {
  harmless <- package %in% masking_packages && !any(masked_names %in% names_used)
  if (!harmless && !package %in% drawing_packages) return(FALSE)
  adapt(state$line, paste("package", package, "is not installed, and the script went on"))
  state$missing <- c(state$missing, package)
  TRUE
}
