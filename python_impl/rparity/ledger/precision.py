"""What a value owes to its origin: the digits of its rounding, or the precision of a fit."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rparity.diff import layout
from rparity.ledger.entry import Role
from rparity.runners.outline import Site
from rparity.values import RValue
from rparity.values.model import Leeway, objects

# These pass on a fit's error much as it is. A comparison or a count would not.
_SMOOTH = {
    *("predict", "predict_proba", "fitted", "coef", "coefficients", "summary", "confint", "vcov"),
    *("exp", "$", "[", "[[", "(", "round", "head", "c", "cbind", "data.frame", "as.data.frame"),
    *("list", "print", "unname", "params", "bse", "coef_", "intercept_", "DataFrame", "values"),
    *("transform", "fit_transform", "components_", "T", "ravel", "array", "Series", "float"),
}
_DERIVES = {"predict", "predict_proba", "exp", "round"}


@np.errstate(all="ignore")
def with_digits(value: RValue, digits: frozenset[int]) -> RValue:
    """Mark the numbers that the code has rounded. A table may hold others beside them."""
    if value.kind == "list":
        # Beside a rounded column, one of integers may as well come from a division.
        parts = (
            x if x.kind == "integer" and len(x) > 1 else with_digits(x, digits) for x in value.data
        )
        return replace(value, data=objects(parts))
    if value.kind not in ("double", "integer") or "class" in value.attributes:
        return value
    for places in sorted(digits, reverse=True):
        if np.allclose(
            np.round(value.data, places), value.data, rtol=1e-14, atol=0, equal_nan=True
        ):
            own = value.leeway or Leeway()
            return replace(value, leeway=replace(own, decimals=min(places, own.decimals or places)))
    return value


class Fits:
    """The views of a run's models, by the names of the variables that are made from them."""

    def __init__(self, views: dict[str, list[RValue]], sites: Iterable[Site]) -> None:
        self.views = {
            x: found for x, found in views.items() if any(f.leeway for y in found for f in y.data)
        }
        for site in sites if self.views else ():
            if (
                site.name
                and site.name not in views
                and site.calls <= _SMOOTH
                and (found := self._behind(site.reads))
            ):
                self.views[site.name] = found

    def _behind(self, names: Iterable[str]) -> list[RValue]:
        return [view for name in names for view in self.views.get(name, ())]

    def with_precision(self, value: RValue, role: Role) -> RValue:
        """A value that is taken from a fit is as precise as that fit."""
        views = self._behind(role.reads) if self.views else []
        if (
            not views
            or value.leeway
            or not (value.kind in ("double", "integer") or layout.is_frame(value))
        ):
            return value
        leeway = next(filter(None, (_of_field(value, view) for view in views)), None)
        if leeway is None and role.calls <= _SMOOTH:
            leeway = next(filter(None, (_of_derived(value, role, view) for view in views)), None)
        return replace(value, leeway=leeway) if leeway else value


def _of_field(value: RValue, view: RValue) -> Leeway | None:
    """That of the field from which all its numbers come."""
    for field in (x for x in view.data if x.leeway and x.kind == value.kind != "list"):
        is_whole_field = len(field) == len(value) and np.array_equal(field.data, value.data)
        if is_whole_field or (
            value.kind == "double" and len(value) and np.isin(value.data, field.data).all()
        ):
            return field.leeway  # type: ignore[no-any-return]
    return None


def _of_derived(value: RValue, role: Role, view: RValue) -> Leeway | None:
    """Predictions are as precise as the coefficients, and scores share the sign of their axis."""
    fields = view.fields()
    if "rotation" in fields:
        columns = layout.columns(value) if layout.is_frame(value) else [value]
        signed = any(x.kind == "double" and np.any(x.data < 0) for x in columns)
        return fields["rotation"].leeway if signed else None
    derived = "coefficients" in fields and not _DERIVES.isdisjoint(role.calls)
    return fields["coefficients"].leeway if derived else None
