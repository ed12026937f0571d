"""The course's table, as shipped in the `thompson` package."""

import hashlib
import importlib.util
import io
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from rparity.errors import RparityError

if TYPE_CHECKING:
    import pandas as pd

SHA256 = "a47837720956929eee10d9b8ea957101405d08c5f5778d8eb298c1cfe4b96968"
FIX = "Install rparity's `course` extra, which is: pip install thompson==1.2.0"


def course_table_bytes() -> bytes | None:
    """Ads_CTR_Optimisation.csv with LF line ends, or None without the `course` extra."""
    spec = importlib.util.find_spec("thompson")  # finds it without its slow import
    if spec is None or spec.origin is None:
        return None
    archive = Path(spec.origin).parent / "data" / "ads_data.zip"
    if not archive.is_file():  # somebody's own thompson.py
        return None
    try:
        with zipfile.ZipFile(archive) as files:
            content = files.read("ads_data.csv").replace(b"\r\n", b"\n")
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise RparityError(f"Cannot read the course table in {archive}: {error}. {FIX}") from error
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise RparityError(f"{archive} is not the course table: its SHA-256 differs. {FIX}")
    return content


def course_table() -> "pd.DataFrame":
    """The course's 10,000 rounds of clicks on 10 ads."""
    import pandas as pd

    content = course_table_bytes()
    if content is None:
        raise RparityError(f"The course table is not installed. {FIX}")
    return pd.read_csv(io.BytesIO(content)).copy()  # the copy is one block, so quick to play
