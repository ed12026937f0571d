"""examples/functions: it passes against R, replays without R, and catches a fault in each port."""

import shutil
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "functions"
FEWER = """
from hypothesis import HealthCheck, settings
settings.register_profile("fewer", max_examples=50, suppress_health_check=list(HealthCheck))
settings.load_profile("fewer")
"""
FAULTS = {
    "x[~np.isnan(x)]": "np.nan_to_num(x)",
    "* len(known) /": "* len(p) /",
    ", degrees)": ", len(x) + len(y) - 2)",
    "k=1.5": "k=1.345",
    "np.linalg.pinv(x,": "np.linalg.pinv(abs(x),",
}


def test_record_then_replay_without_r(pytester, monkeypatch):
    for path in EXAMPLE.glob("*.py"):
        shutil.copy(path, pytester.path)
    pytester.makeconftest(FEWER)
    pytester.runpytest_subprocess("--rparity=record").assert_outcomes(passed=5)

    monkeypatch.setenv("R_HOME", str(pytester.path / "no R here"))
    pytester.runpytest_subprocess("--rparity=replay").assert_outcomes(passed=5)

    port = (EXAMPLE / "ministats.py").read_text()
    for right, wrong in FAULTS.items():
        assert port.count(right) == 1
        port = port.replace(right, wrong)
    (pytester.path / "ministats.py").write_text(port)
    result = pytester.runpytest_subprocess("--rparity=replay")
    result.assert_outcomes(failed=5)
    assert result.stdout.str().count("Recorded example") >= 5
