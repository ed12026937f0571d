"""Any exception as a sentence, in place of a traceback."""

import traceback

from rparity.errors import RparityError


def message(error: Exception) -> str:
    if isinstance(error, RparityError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory. Try a smaller table."
    where = traceback.extract_tb(error.__traceback__)[-1]
    return f"A fault in rparity itself, in {where.name}, line {where.lineno}: {error!r}"
