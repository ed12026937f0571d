"""The library functions whose path is redirected. Every other one simply uses the folder."""

import sys
from types import ModuleType

from rparity.runners.python.reading import Reading

# These get the user's table whatever path they ask for, and report its shape.
TABLE_READERS = {
    "numpy": ("loadtxt", "genfromtxt"),
    "pandas": ("read_csv", "read_table", "read_excel"),
    "polars": ("read_csv", "scan_csv"),
}
# These open their file in compiled code, where `open` has no say.
POLARS_WRITERS = ("write_csv", "write_parquet", "write_ipc", "write_json", "write_ndjson")
_waiting = {*TABLE_READERS, "sqlite3", "sqlite3.dbapi2", "urllib.request"}


def patch(reading: Reading) -> None:
    """Those libraries that have been loaded since the last call."""
    for name in _waiting & sys.modules.keys():
        _waiting.remove(name)
        _patch(sys.modules[name], reading)


def _patch(module: ModuleType, reading: Reading) -> None:
    for name in TABLE_READERS.get(module.__name__, ()):
        original = getattr(module, name)
        patched = reading.reader(original)
        # Where it is defined too, or it could not be pickled for joblib.
        for owner in (module, sys.modules[original.__module__]):
            setattr(owner, name, patched)
    match module.__name__:
        case "pandas":  # It would refuse a missing folder before it opens anything.
            module.io.common.check_parent_directory = lambda path: None
        case "polars":
            for name in POLARS_WRITERS:
                setattr(module.DataFrame, name, reading.writer(getattr(module.DataFrame, name)))
        case "sqlite3" | "sqlite3.dbapi2":
            vars(module)["connect"] = reading.connector(module.connect)
        case "urllib.request":
            vars(module)["urlretrieve"] = reading.downloader(module.urlretrieve)
