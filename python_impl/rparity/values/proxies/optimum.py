"""What `optim` and scipy's optimisers find."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.values.model import Leeway, RValue
from rparity.values.proxies.view import bare, keyed, numbers, view

_LEEWAYS = {"par": Leeway(relative=1e-3), "value": Leeway(relative=1e-6, absolute=1e-6)}


def _optim(result: RValue) -> RValue | None:
    parts = result.fields()
    if list(parts)[:5] != ["par", "value", "counts", "convergence", "message"]:
        return None
    required = {"par": keyed(numbers(parts["par"]), None), "value": bare(parts["value"])}
    if "hessian" in parts:
        required["hessian"] = parts["hessian"]
    return view("optimum", required, leeways=_LEEWAYS)


def _minimum(result: Any) -> RValue:
    required = {"par": np.asarray(result["x"])}
    value = {"value": result["fun"]} if np.ndim(result["fun"]) == 0 else {}
    return view("optimum", required | value, result, _LEEWAYS)


PYTHON_CLASSES: dict[str, Callable[[Any], RValue | None]] = {"scipy.OptimizeResult": _minimum}
LAYOUTS = [_optim]
