import pytest

from rparity import check


@pytest.fixture
def run(write):
    write("points.csv", "x,y\n1,2.5\n2,3.75\n3,6.5\n4,8.25\n5,9.5\n")
    return lambda r, python, **options: check(
        write("ref.R", r), write("port.py", python), **options
    )
