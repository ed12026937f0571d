"""Where libraries keep their caches during a run, so that the user's own stay as they are."""

import contextlib
import os
import shutil

_LASTING = "RPARITY_CACHE"


def environment(worker_folder: str) -> dict[str, str]:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    kept = os.path.abspath(os.path.join(home, "rparity", "libraries"))
    with contextlib.suppress(OSError):
        os.makedirs(kept, exist_ok=True)
    if not os.access(kept, os.W_OK):
        kept = worker_folder
    return {
        _LASTING: kept,
        "RPARITY_KERNEL_CACHE": os.path.join(kept, "kernels"),
        "MPLCONFIGDIR": os.path.join(kept, "matplotlib"),
        "NUMBA_CACHE_DIR": os.path.join(worker_folder, "numba"),
    }


def open_to_all(worker_folder: str) -> list[str]:
    """Where every run may write. joblib and multiprocessing need /dev/shm."""
    return [worker_folder, os.environ[_LASTING], "/dev"]


def forget_run(worker_folder: str) -> None:
    """numba freezes globals into what it caches, so one run's `set=` would reach the next."""
    shutil.rmtree(os.path.join(worker_folder, "numba"), ignore_errors=True)
