"""What a run showed, wrote and ended in, and which of those are results that must be checked."""
