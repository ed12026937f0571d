"""R scripts, run through rpy2."""
