"""Tables of coefficients: `coef(summary(fit))`, `coeftest`, broom's `tidy` and statsmodels' own."""

import re
from functools import lru_cache

from rparity.values.model import RValue
from rparity.values.proxies import precision
from rparity.values.proxies.view import columns, keyed, numbers, view

TABLE = ("coefficients", "std.error", "statistic", "p.value")
_HEADINGS = {
    "coefficients": r"Estimate|estimate|Value|coef|Coef\.",
    "std.error": r"Std\. Error|std\.error|se\(coef\)|Std\.Err\.",
    "statistic": r"[tz]([ -]value)?|statistic",
    "p.value": r"Pr\(>\|[tz]\|\)|p\.value|P>\|[tz]\|",
    "conf.low": r"\[0\.025",
    "conf.high": r"0\.975\]",
}


def fields(table: RValue) -> dict[str, RValue]:
    """Each column by term, under its common name if it has one."""
    cells = columns(table)
    terms = cells.pop("term").data if "term" in cells else table.labels(0)
    return {_common(name): keyed(numbers(column), terms) for name, column in cells.items()}


@lru_cache(1024)  # Every table is asked whether it is one of these.
def _common(heading: str) -> str:
    return next((x for x, known in _HEADINGS.items() if re.fullmatch(known, heading)), heading)


def _table(table: RValue) -> RValue | None:
    headings = list(columns(table))
    common = list(map(_common, headings))
    if not all(common.count(name) == 1 for name in TABLE):
        return None
    # Least squares has t statistics. Who asked for a further column wants it checked.
    iterative = any(name.startswith("z") for name in headings)
    return view("regression", fields(table), leeways=precision.CANONICAL if iterative else None)


LAYOUTS = [_table]
