has_catools <- nzchar(system.file(package = "caTools"))
