"""Python scripts and notebooks."""
