"""What `optim` and scipy's optimisers find."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rparity.values.model import Array, Leeway, RValue
from rparity.values.proxies.view import bare, keyed, numbers, view


def _leeways(par: Array) -> dict[str, Leeway]:
    """Nelder-Mead stops on the value, which leaves the place with half the digits."""
    return {
        "par": Leeway(relative=2e-3, absolute=2e-4 * float(np.max(np.abs(par)))),
        "value": Leeway(relative=1e-6, absolute=1e-6, up_to="sign"),  # scipy can only minimise.
        "hessian": Leeway(relative=2e-3),
    }


def _optim(result: RValue) -> RValue | None:
    parts = result.fields()
    if list(parts)[:5] != ["par", "value", "counts", "convergence", "message"]:
        return None
    required = {"par": keyed(numbers(parts["par"]), None), "value": bare(parts["value"])}
    if "hessian" in parts:
        required["hessian"] = parts["hessian"]
    return view("optimum", required, leeways=_leeways(parts["par"].data))


def _minimum(result: Any) -> RValue:
    required = {"par": np.asarray(result["x"])}
    value = {"value": result["fun"]} if np.ndim(result["fun"]) == 0 else {}
    return view("optimum", required | value, result, _leeways(result["x"]))


PYTHON_CLASSES: dict[str, Callable[[Any], RValue | None]] = {"scipy.OptimizeResult": _minimum}
LAYOUTS = [_optim]
