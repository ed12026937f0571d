"""Many pairs of scripts: finding them, listing them in pyproject.toml, checking and watching."""
