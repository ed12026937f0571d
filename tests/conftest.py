import textwrap

import pytest
from hypothesis import HealthCheck, settings

# Seeded and quick by default. `--hypothesis-profile=thorough` searches for longer, at random.
_shared = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=30, derandomize=True, **_shared)
settings.register_profile("thorough", max_examples=2000, derandomize=False, **_shared)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def ads(tmp_path_factory):
    """The course table, as a file."""
    from rparity.bandits import course_table_bytes

    path = tmp_path_factory.mktemp("course") / "ads.csv"
    path.write_bytes(course_table_bytes())
    return path


@pytest.fixture
def write(tmp_path):
    """Save a script or a table in the test's own folder, and return its path."""

    def save(name, text):
        path = tmp_path / name
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    return save
