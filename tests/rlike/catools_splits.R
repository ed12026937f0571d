# What caTools gives on varied labels, kept for an R that lacks it. To renew:
#   Rscript tests/rlike/catools_splits.R > tests/rlike/catools_splits.csv

# One letter a row, and a dot for a missing label.
some_labels <- function(n) {
  kinds <- sample(c(1:4, 12, 26), 1)
  sample(c(letters[1:kinds], if (runif(1) < 0.3) NA), n, replace = TRUE)
}
as_text <- function(labels) paste(replace(labels, is.na(labels), "."), collapse = "")

one_split <- function(seed) {
  set.seed(-seed)
  n <- sample(2:40, 1)
  y <- some_labels(n)
  group <- if (runif(1) < 0.3) some_labels(n)
  ratio <- sample(c(0.25, 0.5, 2 / 3, 0.75, 0.8, runif(2), sample(n - 1, 1)), 1)
  set.seed(seed)
  mask <- paste(as.integer(caTools::sample.split(y, ratio, group)), collapse = "")
  data.frame(seed, y = as_text(y), group = as_text(group), ratio = sprintf("%.17g", ratio), mask,
             next_draw = sample(1e6, 1))
}

write.csv(do.call(rbind, lapply(1:200, one_split)), row.names = FALSE, quote = FALSE)
