"""From two scripts, two runs or two values to a comparison."""
