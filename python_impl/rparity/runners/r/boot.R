# Loads the worker's R code, and returns the function that answers the host.
function(ask_python, console, folder) {
  # Base comes first in this lookup chain, so no script's variable can shadow what we call.
  own <- new.env(parent = .BaseNamespaceEnv)
  list2env(list(ask_python = ask_python, console = console, folder = folder), own)
  for (name in c("values", "drawing", "rewrite", "shadows", "showing", "plain", "patches", "chance", "files", "memory", "packages", "trace", "chunks", "run")) {
    eval(parse(file.path(folder, paste0(name, ".R")), keep.source = FALSE), own)
  }
  own$start()
}
