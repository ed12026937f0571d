"""Where the shipped R lessons and data are."""

from pathlib import Path
from typing import Literal


def shipped(folder: Literal["r_reference", "data"]) -> Path:
    """A wheel holds these folders in the package; a checkout holds them at its root."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parents[1] / folder
