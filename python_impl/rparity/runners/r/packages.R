# The R packages that a script asks for and this R lacks.

is_installed <- function(package) length(find.package(package, quiet = TRUE)) > 0L

patch_packages <- function() {
  patch("base", "library", function(original) function(package, ..., character.only = FALSE) {
    if (missing(package)) return(original(...))
    if (!character.only) package <- as.character(substitute(package))
    # With `logical.return`, the script is asking whether the package is there.
    absent <- !is_installed(package) && !"logical.return" %in% ...names()
    if (absent && missing_package(package, all.names(state$script$parsed))) return(invisible(TRUE))
    original(package, ..., character.only = TRUE)
  })
  patch("base", "require", function(original) function(package, ..., character.only = FALSE) {
    if (!character.only) package <- as.character(substitute(package))
    loaded <- original(package, ..., character.only = TRUE)
    if (!loaded && !is_installed(package)) {
      adapt(state$line, paste("package", package, "is not installed, so require() gave FALSE"))
      state$missing <- c(state$missing, package)
    }
    invisible(loaded)
  })
}

packages_named <- function(e) {
  if (!is.call(e)) return(if (is.expression(e)) unlist(lapply(e, packages_named)))
  name <- if (is.symbol(e[[1L]])) as.character(e[[1L]]) else head_name(e)
  parts <- arguments(e)
  is_name <- vapply(parts, function(x) is.character(x) || (is.symbol(x) && is.null(e$character.only)), NA)
  own <- switch(name, library = , require = , `::` = , `:::` = utils::head(parts, 1L)[utils::head(is_name, 1L)],
                p_load = parts[is_name])
  c(vapply(own, as.character, ""), unlist(lapply(c(e[[1L]], parts), packages_named)))
}

# All that the script lacks, if that may be why it failed.
packages_lacking <- function(error) {
  unknown <- grepl("could not find function|^object .* not found", conditionMessage(error))
  if (!inherits(error, "packageNotFoundError") && !(unknown && length(state$missing))) return(NULL)
  # We answer for these two ourselves.
  named <- setdiff(c(packages_named(state$script$parsed), state$missing), c("rstudioapi", "pacman"))
  Filter(Negate(is_installed), unique(c(named, error[["package"]])))
}
