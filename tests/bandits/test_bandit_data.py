import subprocess
import sys
import zipfile

import pytest

from rparity import bandits
from rparity.errors import RparityError
from rparity.resources import shipped


def test_the_sample_table_regenerates():
    printed = subprocess.check_output([sys.executable, shipped("data") / "make_sample_ads.py"])
    assert printed == (shipped("data") / "sample_ads.csv").read_bytes()


def test_the_course_table_loads_no_slow_package():
    code = """if True:
        import sys, rparity.bandits
        assert rparity.bandits.course_table_bytes().startswith(b"Ad 1,")
        print({"thompson", "pandas", "matplotlib"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_missing_course_table_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "thompson", None)
    assert bandits.course_table_bytes() is None
    with pytest.raises(RparityError, match="`course` extra"):
        bandits.course_table()


def test_another_table_is_not_taken_for_the_course_table(tmp_path, monkeypatch):
    (tmp_path / "thompson/data").mkdir(parents=True)
    (tmp_path / "thompson/__init__.py").touch()
    with zipfile.ZipFile(tmp_path / "thompson/data/ads_data.zip", "w") as archive:
        archive.writestr("ads_data.csv", "Ad 1\n0\n")
    monkeypatch.delitem(sys.modules, "thompson", raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(RparityError, match="SHA-256"):
        bandits.course_table_bytes()
