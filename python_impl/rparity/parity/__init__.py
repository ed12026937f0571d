"""Pairing, comparing, explaining and fuzzing."""
