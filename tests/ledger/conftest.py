import pytest

from rparity import check


@pytest.fixture
def tiny(write):
    """Check two scripts that are given as text."""

    def run_check(r, python, **options):
        return check(write("ref.R", r), write("port.py", python), explain=False, **options)

    return run_check
