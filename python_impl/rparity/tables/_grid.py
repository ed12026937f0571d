"""From text to a rectangle of cells. Nothing here decides what is a header or a reward."""

import csv
import io
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat

from rparity.tables._numbers import is_label
from rparity.tables._problem import Problem
from rparity.tables._text import StrPath, read_text

MAX_COLUMNS = 100_000
# A comma comes last, because it may also be the decimal mark.
DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas"}
ROWS_SAMPLED = 20

Row = tuple[int, list[str]]  # its line in the file, and its cells


@dataclass
class Grid:
    """A file's cells by column, header included, without its titles and empty or ragged rows."""

    delimiter: str
    columns: list[list[str]]
    lines: Sequence[int]  # the line of the file that each row is on
    title_lines: list[int]
    ragged: Problem | None  # about the first such row
    has_empty_rows: bool  # of separators or spaces; plain blank lines trouble no reader
    has_empty_columns: bool

    def row(self, index: int) -> list[str]:
        return [column[index].strip() for column in self.columns]


def read_grid(path: StrPath) -> Grid:
    source = io.StringIO(read_text(path), newline="")
    delimiter = _sniff(source)
    source.seek(0)
    rows = _Rows(source, delimiter)
    rest = iter(rows)
    head = list(islice(rest, ROWS_SAMPLED))
    if not head:
        raise Problem("it is empty", "Give a file with one row per line")

    usual_width = Counter(_filled_width(row) for _, row in reversed(head)).most_common(1)[0][0]
    titles = _count_titles(head, usual_width)
    first_line, first = head[titles]
    if 1 < len(first) == usual_width - 1 and all(map(is_label, first)):
        first.insert(0, "")  # R's write.table gives its row names no header cell
    width = _filled_width(first)
    if width > MAX_COLUMNS:
        raise Problem(f"it is over the limit of {MAX_COLUMNS:,} columns", "Put each row on a line")

    plain = _plain_cells(source, delimiter, width)
    cells: list[str] = []  # one flat list is far smaller and quicker than a list for each row
    lines = array("i")
    ragged, padded = None, False
    for line, row in chain(head[titles:], () if plain else rest):
        if len(row) != width:
            if len(row) < width or _filled_width(row) > width:
                ragged = ragged or _ragged(line, len(row), first_line, width)
                continue
            row, padded = row[:width], True
        cells += row
        lines.append(line)

    if plain:
        lines.extend(range(rows.lines_read + 1, rows.lines_read + 1 + len(plain) // width))
        plain[:0] = cells
        cells = plain
    columns = [cells[index::width] for index in range(width)]
    title_lines = [line for line, _ in head[:titles]]
    return Grid(delimiter, columns, lines, title_lines, ragged, rows.skipped, padded)


class _Rows:
    """The rows that hold anything. `skipped` tells if others held separators or spaces."""

    def __init__(self, source: io.StringIO, delimiter: str) -> None:
        # The added blank line comes out as an empty row, unless an open quote swallows it.
        self._reader = csv.reader(chain(source, ["\n"]), delimiter=delimiter, skipinitialspace=True)
        self.skipped = False

    @property
    def lines_read(self) -> int:
        return self._reader.line_num

    def __iter__(self) -> Iterator[Row]:
        reader, line, next_line = self._reader, 1, 1
        try:
            for row in reader:
                line, next_line = next_line, reader.line_num + 1
                if row and (row[0].strip() or "".join(row).strip()):
                    yield line, row
                elif row:
                    self.skipped = True
        except csv.Error as error:
            fix = "Check that its quotes are closed"
            raise Problem(f"row {next_line} cannot be split into cells ({error})", fix) from error
        if row:
            raise Problem(f"row {line} opens a quote that is never closed", "Close or delete it")


def _plain_cells(source: io.StringIO, delimiter: str, width: int) -> list[str]:
    """The cells still unread, split in one go. None of them, if any row needs the csv module."""
    place = source.tell()
    text = source.read().replace("\r\n", "\n").rstrip("\n")
    source.seek(place)
    if any(character in text for character in '" \r') or not _is_regular(text, delimiter, width):
        return []
    cells = text.replace("\n", delimiter).split(delimiter)
    return cells if all(map(str.strip, cells[::width])) else []


def _is_regular(text: str, delimiter: str, width: int) -> bool:
    lines = text.split("\n")
    separators = set(map(str.count, lines, repeat(delimiter)))
    return separators == {width - 1} and max(map(len, lines)) < csv.field_size_limit()


def _sniff(source: io.StringIO) -> str:
    # Lines are cut short because the sniffer's time grows faster than their length.
    sample = [line.strip("\r\n")[:500] for line in islice(filter(str.strip, source), ROWS_SAMPLED)]
    sniffer = csv.Sniffer()
    sniffer.preferred = list(DELIMITERS)
    # A title, a note or a ragged row can defeat it. The middle line is unlikely to be one.
    for lines in (sample, sample[len(sample) // 2 :][:1]):
        try:
            return sniffer.sniff("\n".join(lines), "".join(DELIMITERS)).delimiter
        except csv.Error:
            continue
    return ","  # a single column


def _filled_width(row: list[str]) -> int:
    """How many cells `row` has, up to the last that holds anything."""
    width = len(row)
    while not row[width - 1].strip():
        width -= 1
    return width


def _count_titles(head: list[Row], usual_width: int) -> int:
    """How many rows are titles: narrow rows that start with text, above a row of names."""
    for index, (_, row) in enumerate(head):
        filled = [cell.strip() for cell in row if cell.strip()]
        if _filled_width(row) >= usual_width:
            return index if all(map(is_label, filled)) else 0
        if not is_label(filled[0]) or len(filled) > max(1, usual_width - 2):
            break
    return 0


def _ragged(line: int, found: int, first_line: int, width: int) -> Problem:
    fix = "Give every row the same cells, and delete any title or note"
    if width == 1:
        fix += ". In a single column, write decimals with a point"
    cells = "1 cell" if found == 1 else f"{found} cells"
    return Problem(f"row {line} has {cells} where row {first_line} has {width}", fix)
