"""A port's error does not wait for R, unless R's random numbers may mend it."""

import pytest

import rparity
from rparity.errors import ScriptError, ScriptTimeoutError

SLOW = "Sys.sleep(600)\nprint(sqrt(2))\n"


@pytest.mark.parametrize("port", ["print(root)", "print(", "import os\nos._exit(3)"])
def test_a_failing_port_stops_a_slow_r_script(write, port):
    with pytest.raises(ScriptError, match=r"^port\.py") as caught:
        rparity.check(write("slow.R", SLOW), write("port.py", port), timeout=30)
    assert not isinstance(caught.value, ScriptTimeoutError)


def test_a_port_that_fails_only_on_other_random_numbers_passes(write):
    # In R, runif(1) is 0.9148 after set.seed(42), and 0.2655 after the default seed.
    r = write("draw.R", "Sys.sleep(1.6)\nset.seed(42)\nx <- runif(1)\nprint(x)\n")
    port = write("draw.py", "import random\nx = random.random()\nassert x > 0.9\nprint(x)\n")
    assert rparity.check(r, port).verdict == "same"


def test_a_port_that_fails_after_drawing_gets_its_own_error(write):
    r = write("draw.R", "x <- runif(1)\nprint(x)\n")
    with pytest.raises(ScriptError, match="line 3: NameError"):
        rparity.check(r, write("draw.py", "import random\nx = random.random()\nprint(y)\n"))


def test_where_both_fail_at_once_r_is_blamed(write):
    with pytest.raises(ScriptError, match="no good"):
        rparity.check(write("a.R", "stop('no good')\n"), write("a.py", "print("))


def test_one_port_does_not_switch_on_a_library_for_the_next(write):
    r = write("a.R", "print(sqrt(2))\n")
    uses = "from sklearn.impute import IterativeImputer\nIterativeImputer()\nprint(2 ** 0.5)\n"
    switch = "from sklearn.experimental import enable_iterative_imputer\n"
    assert rparity.check(r, write("a.py", switch + uses))
    with pytest.raises(ScriptError, match="experimental"):
        rparity.check(r, write("b.py", uses))
