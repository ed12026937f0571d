"""Read tables as people save them: the right numbers, or a message that says what is wrong."""

from rparity.tables._inspect import Cells, quirks, read_cells
from rparity.tables._reader import read_array, read_table

__all__ = ["Cells", "quirks", "read_array", "read_cells", "read_table"]
