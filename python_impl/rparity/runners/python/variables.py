"""A finished script's variables, as R values."""

import sys
from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any

from rparity.runners.outline import Site
from rparity.runners.python.inert import Inert, Progress, Uploads
from rparity.values import RValue, from_python
from rparity.values.from_python import attributes_of
from rparity.values.model import opaque


def convert(value: object, modules: list[ModuleType]) -> RValue:
    own = {module.__name__ for module in modules}

    def parts(item: object) -> dict[str, Any] | None:
        if (known := attributes_of(item)) is not None or isinstance(item, Inert):
            return known
        attributes = {x: y for x, y in getattr(item, "__dict__", {}).items() if is_data(x, y)}
        if type(item).__module__ in own:
            return attributes
        # scikit-learn marks what a model has learnt with a final underscore.
        return {x: y for x, y in attributes.items() if x[0] != "_" == x[-1]} or None

    try:
        return from_python(value, parts=parts)
    except Exception as error:  # A script's own classes may fail at any question.
        return opaque(f"a Python {type(value).__name__} that cannot be read ({error!r})")


def collect(
    modules: list[ModuleType],
    calls: Mapping[str, list[dict[str, Any]]],
    sites: list[Site],
    imported: set[str],
) -> dict[str, RValue]:
    """`imported` names the modules from which the script took names, as it may `pi` from math."""
    main, *siblings = modules
    assigned = {(site.scope, site.name) for site in sites if site.name}
    libraries = [x for x in map(sys.modules.get, imported) if x and x not in modules]

    def is_own(name: str, value: object) -> bool:
        borrowed = any(vars(library).get(name, main) is value for library in libraries)
        return ("", name) in assigned or not (borrowed or isinstance(value, Inert))

    found = {name: value for name, value in vars(main).items() if is_own(name, value)}
    for module in siblings:
        found |= {
            f"{module.__name__}().{x}": y for x, y in vars(module).items() if ("", x) in assigned
        }
    for function, frames in calls.items():
        for number, frame in enumerate(frames, 1):
            prefix = f"{function}({f'#{number}' if len(frames) > 1 else ''})"
            own = [x for x in frame if (function, x) in assigned or x == "self"]
            found |= {f"{prefix}.{name}": frame[name] for name in own}
    converted: dict[int, RValue] = {}
    variables = {}
    for name, value in found.items():
        seen = id(value) in converted
        if is_data(name.rpartition(".")[2], value) and not (seen and name.endswith(".self")):
            variables[name] = converted[id(value)] = (
                converted[id(value)] if seen else convert(value, modules)
            )
    return variables


def is_data(name: str, value: object) -> bool:
    code = isinstance(value, ModuleType | FunctionType | type | Progress | Uploads) or hasattr(
        type(value), "__get__"
    )
    code |= callable(value) and hasattr(value, "__name__")
    return not code and name != "_" and not name.startswith("__")
