"""Two values in, their difference out. Nothing here knows of scripts or runs."""

from rparity.diff.matching import Uncomparable, match
from rparity.diff.model import Difference, Match, Note, Rules

__all__ = ["Difference", "Match", "Note", "Rules", "Uncomparable", "match"]
