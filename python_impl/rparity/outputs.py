"""Files that rparity is asked to write."""

import os
from collections.abc import Sequence

from rparity.errors import InputError


def check_output_path(
    path: str, inputs: Sequence[str | os.PathLike[str]], suffixes: Sequence[str]
) -> None:
    """Refuse before any work is done."""
    if os.path.exists(path) and any(
        os.path.exists(x) and os.path.samefile(x, path) for x in inputs
    ):
        raise InputError(
            f"{path} is one of your inputs, and would be lost to an overwrite. Choose another name."
        )
    if not path.lower().endswith(tuple(suffixes)):
        raise InputError(f"Cannot save {path}: its name must end in {' or '.join(suffixes)}.")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise InputError(f"Cannot save {path}: there is no such folder. Create it first.")
