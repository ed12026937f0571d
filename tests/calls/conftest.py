import pytest

from rparity import R


@pytest.fixture(scope="session")
def r():
    with R(packages=["MASS"]) as r:
        yield r


@pytest.fixture(scope="session")
def in_r(r):
    """What R code gives, to hold a call against."""
    return lambda code: r.eval(r.str2lang(code))
