"""Views that users give their own classes, with a method `rparity_view` in either language."""

from typing import Any

from rparity.values.model import RValue, opaque
from rparity.values.proxies.view import view

METHOD = "rparity_view"


def from_fields(record: RValue) -> RValue:
    """Every field is a result, except `family`, which names the views that it can meet."""
    fields = record.fields()
    family = fields.pop("family", None)
    if record.opaque_reason:
        return record
    if not fields or (family is not None and (family.kind != "character" or len(family) != 1)):
        return opaque(
            f"an object whose {METHOD} method must return named fields, with any `family` as text"
        )
    return view(family.data[0] if family else "custom", fields)


def from_method(value: Any) -> RValue:
    from rparity.values.from_python import from_python  # Which asks for views in its turn.

    return from_fields(from_python(getattr(value, METHOD)()))
