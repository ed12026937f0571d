"""The course's three bandit lessons in Python, with exactly the results of their R scripts."""

from rparity.bandits._course import course_table, course_table_bytes
from rparity.bandits._random import RandomResult, random_selection
from rparity.bandits._thompson import ThompsonResult, thompson
from rparity.bandits._ucb import UCBResult, ucb

__all__ = [
    "RandomResult",
    "ThompsonResult",
    "UCBResult",
    "course_table",
    "course_table_bytes",
    "random_selection",
    "thompson",
    "ucb",
]
