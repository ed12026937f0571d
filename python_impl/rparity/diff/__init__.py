"""Two values in, their difference out. Nothing here knows of scripts or runs."""

from rparity.diff.matching import Uncomparable, match
from rparity.diff.model import Difference, Match, Rules

__all__ = ["Difference", "Match", "Rules", "Uncomparable", "match"]
