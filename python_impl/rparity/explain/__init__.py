"""Why two results differ: the faulty line, and hints."""
