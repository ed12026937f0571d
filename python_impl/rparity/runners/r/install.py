"""Finding R, without starting it."""

import importlib.util
import json
import os
import re
import shlex
import shutil
import subprocess
import warnings
from pathlib import Path
from typing import NamedTuple

from rparity.errors import RUnavailableError

OLDEST = (4, 2)
INSTALL_R = (
    "Install it with `sudo apt-get install r-base-core` or `conda install -c conda-forge r-base`."
)
INSTALL_RPY2 = 'RPY2_CFFI_MODE=ABI pip install "rpy2-rinterface>=3.6.4,<3.6.6"'


class Installation(NamedTuple):
    home: Path
    version: str
    platform: str


def find_r() -> Installation:
    """The R that R_HOME names, or else the first on the PATH."""
    home = os.environ.get("R_HOME") or _home_on_path()
    try:
        description = Path(home, "library", "base", "DESCRIPTION").read_text()
        built = re.search(r"^Built: R ([\d.]+);", description, re.MULTILINE)
    except OSError:
        built = None
    if not built:
        fix = "Unset R_HOME, or set it to what `R RHOME` prints." if "R_HOME" in os.environ else ""
        raise RUnavailableError(f"There is no usable R in {home!r}. {fix or INSTALL_R}")
    system = os.uname()
    return Installation(Path(home), built[1], f"{system.machine}-{system.sysname.lower()}")


def _home_on_path() -> str:
    program = shutil.which("R")
    if program is None:
        raise RUnavailableError(f"R was not found on the PATH, and R_HOME is not set. {INSTALL_R}")
    try:
        found = subprocess.run([program, "RHOME"], capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise RUnavailableError(f"{program} does not run ({error}). {INSTALL_R}") from None
    return found.stdout.strip() or program


def how_to_install(packages: list[str]) -> str:
    names = ", ".join(map(json.dumps, packages))
    code = f"chooseCRANmirror(ind = 1); install.packages(c({names}))"
    command = shlex.join([str(find_r().home / "bin" / "Rscript"), "-e", code])
    listed = ", ".join(packages)
    return f"These R packages are not installed: {listed}. To install them:\n  {command}"


def rpy2_clash() -> str | None:
    """pip lays rpy2-rinterface over the files of an older rpy2, and does not say so."""
    spec = importlib.util.find_spec("rpy2")
    for folder in map(Path, (spec and spec.submodule_search_locations) or ()):
        if (folder / "rinterface.py").exists() and (folder / "rinterface").is_dir():
            return (
                "Installing rpy2-rinterface has broken the rpy2 3.5 in this environment. rparity "
                "runs on rpy2 3.5 alone. To go back to that, run "
                '`pip uninstall -y rpy2 rpy2-rinterface && pip install "rpy2<3.6"`.'
            )
    return None


def usable_r() -> Installation:
    r = find_r()
    if tuple(map(int, r.version.split("."))) < OLDEST:
        raise RUnavailableError(f"R {r.version} is too old: rparity needs R 4.2. {INSTALL_R}")
    if not any(Path(r.home, "lib").glob("libR.*")):
        raise RUnavailableError(
            f"The R in {r.home} was built without libR (--enable-R-shlib), which rpy2 needs. "
            + INSTALL_R
        )
    if importlib.util.find_spec("rpy2") is None:
        raise RUnavailableError(f"rpy2 is not installed. Install it with `{INSTALL_RPY2}`.")
    if clash := rpy2_clash():
        warnings.warn(clash, stacklevel=1)
    return r
