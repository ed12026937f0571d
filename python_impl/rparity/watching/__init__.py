"""Checking again at each save."""
