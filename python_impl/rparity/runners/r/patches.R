# Functions of R that are replaced where they live, so that `utils::read.csv` gets the same.

patch <- function(package, name, replace) {
  force(name)
  force(replace)
  apply_patch <- function(...) {
    namespace <- asNamespace(package)
    original <- get(name, namespace)
    replacement <- replace(original)
    attached <- match(paste0("package:", package), search())
    for (env in c(namespace, if (!is.na(attached)) as.environment(attached))) {
      unlockBinding(name, env)
      assign(name, replacement, env)
      lockBinding(name, env)
    }
  }
  if (isNamespaceLoaded(package)) apply_patch() else setHook(packageEvent(package, "onLoad"), apply_patch)
}

# Ends the run in a way that the script's own `try` cannot hide.
halt <- function(message) {
  state$halted <- list(message = message, line = current_line())
  stop(structure(class = c("rparity_halt", "condition"), list(message = message)))
}

refuse_prompt <- function(name) {
  halt(paste0(name, "() asks for input, and no one is there to answer. ",
              "Give the value with `set=`."))
}

install_patches <- function() {
  for (name in c("quit", "q")) patch("base", name, function(original) function(...) {
    halt("quit() ended the script before its last statement had finished.")
  })
  # `parse(text = )` and `isatty` open the console too, but never read it.
  patch("base", "stdin", function(original) function() {
    harmless <- vapply(c(parse, isatty), identical, NA, sys.function(sys.nframe() - 1L))
    if (any(harmless)) original() else refuse_prompt("stdin")
  })
  choose_file <- function(...) if (length(state$tables)) "file.choose.csv" else refuse_prompt("file.choose")
  patch("base", "file.choose", function(original) choose_file)
  prompts <- c(readline = "base", browser = "base", menu = "utils", askYesNo = "utils")
  lapply(names(prompts), function(name) {
    patch(prompts[[name]], name, function(original) function(...) refuse_prompt(name))
  })
  inert <- c(View = "utils", fix = "utils", browseURL = "utils", install.packages = "utils",
             X11 = "grDevices", x11 = "grDevices", quartz = "grDevices")
  lapply(names(inert), function(name) patch(inert[[name]], name, function(original) function(...) {
    adapt(state$line, paste0(name, "() was skipped"))
  }))
  # These exist only on Windows.
  window <- function(...) adapt(state$line, "opening a window was skipped")
  list2env(list(windows = window, win.graph = window, choose.files = choose_file), .AutoloadEnv)
  options(device = function(...) grDevices::pdf(NULL))

  watch_chance()
  watch_summaries()
  patch_packages()
  patch_files()
}
