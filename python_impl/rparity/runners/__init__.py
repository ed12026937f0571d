"""R and Python scripts, run unedited in worker processes."""
