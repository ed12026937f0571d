"""What `compare` makes of a match: its messages, hints and errors."""

import math
from dataclasses import dataclass

import numpy as np
import pytest

from rparity import RparityError, RScript, assert_close, assert_same, compare
from rparity.report.data import as_data

NAN = math.nan


@pytest.fixture
def in_r(write):
    return lambda code: RScript(write("value.R", f"x = identity({code})")).run()


def test_noise_is_allowed_beside_a_run_unless_it_must_be_exact(in_r):
    r = in_r("0.1 + 0.2")
    assert assert_same(r, {"x": 0.3}).verdict == "close"
    with pytest.raises(AssertionError, match="1 ulp apart"):
        assert_same(r, {"x": 0.3}, exact=True)
    assert assert_same(r, {"x": 0.3}, exact=True, tolerance={"x": 1e-15}).verdict == "close"


def test_two_values_are_exact_unless_they_need_only_be_close():
    with pytest.raises(AssertionError):
        assert_same(0.1 + 0.2, 0.3)
    assert assert_close(0.1 + 0.2, 0.3).verdict == "close"
    with pytest.raises(AssertionError):
        assert_close(1e-15, 2e-15)
    assert assert_close(1e-15, 2e-15, atol=1e-14).verdict == "close"


@pytest.mark.parametrize(
    ("python", "verdict"),
    [
        ({"b": 2.5, "a": 1.5}, "same"),
        ({"a": 1.5}, "differs"),
        ({"a": 1.5, "b": 2.5, "c": 1}, "differs"),
        ({"a": 1.5, "c": 2.5}, "differs"),
        ({"a": 2.5, "b": 1.5}, "differs"),
        ({}, "differs"),
    ],
)
def test_two_mappings_differ_if_their_keys_do(python, verdict):
    assert compare({"a": 1.5, "b": 2.5}, python).verdict == verdict
    assert compare({"in": {"a": 1.5, "b": 2.5}}, {"in": python}).verdict == verdict


def test_a_key_of_a_mapping_can_be_waived():
    result = compare({"a": 1.5, "b": 2.5}, {"a": 1.5}, ignore="b")
    assert (result.verdict, result.waived) == ("same", ["b"])


def test_an_incomplete_result_is_false_and_fails_a_test(tiny):
    result = tiny("a = sqrt(2)\nb = sqrt(30)", "a = 2**0.5")
    assert (result.verdict, bool(result), result.open) == ("incomplete", False, ["b"])
    with pytest.raises(AssertionError, match=r"ignore=\['b'\]"):
        assert_same(result)


def test_waivers_need_a_result_and_leave_one(tiny):
    r, python = "x = 3\na = sqrt(2)\nprint(sqrt(30))", "a = 2**0.5\nprint(1.5)"
    assert tiny(r, python, ignore=["printed@3"]).waived == ["printed@3"]
    with pytest.raises(RparityError, match="names x, which is no result"):
        tiny(r, python, ignore=["x"])
    with pytest.raises(RparityError, match="every result was waived"):
        tiny(r, python, ignore=["a", "printed@3"])


def test_a_named_partner_leaves_the_rest_to_be_checked(tiny):
    r, python = "a = sqrt(2)\nb = sqrt(3)\nc = sqrt(50)", "q = 3**0.5\np = 2**0.5\nc = 50**{}"
    assert tiny(r, python.format(0.5)).open == ["a", "b"]
    assert tiny(r, python.format(0.5), pair={"a": "p"}).verdict == "same"
    assert tiny(r, python.format(0.5), pair={"a": "q"}).verdict == "differs"
    assert tiny(r, python.format(0.6), pair={"a": "p"}).differing.r == "c"


@pytest.mark.parametrize("tolerance", [-1, 1, NAN, "small", {"other": 0.1}])
def test_a_useless_tolerance_is_refused(tolerance):
    with pytest.raises(RparityError, match="tolerance"):
        compare([1], [1], tolerance=tolerance)


def test_what_has_no_value_is_an_error(in_r):
    for r, python in [("new.env()", object()), ("1:2", {(1, 2)}), ("list(1, new.env())", [1, 2])]:
        with pytest.raises(RparityError, match="Cannot compare"):
            compare(in_r(r), {"x": python}, variables=["x"])


def test_given_values_must_each_find_their_variable(write):
    r = RScript(write("a.R", "n = 3\ntotal = sum(1:n)\nhalf = mean(1:n) / 4")).run()

    @dataclass
    class Result:
        total: int

    assert as_data(assert_same(r, Result(6)))["left_out"] == ["half"]
    assert not compare(r, Result(7))
    for python in ({}, {"n": 3}, {"total": 6, "hlaf": "x"}, 6, [6]):
        with pytest.raises(RparityError):
            compare(r, python)


VALUES = np.array([3.0, 1.0, 4.0, 1.5, 9.25, 2.6])


@pytest.mark.parametrize(
    ("r", "python", "hint"),
    [
        (VALUES, VALUES[:-1], "one short"),
        (VALUES, VALUES[1:], "lacks the start"),
        (VALUES, np.append(0, VALUES[:-1]), "shifted 1 later"),
        (VALUES, VALUES + 2, "plus 2"),
        (VALUES, VALUES * 3, "times 3"),
        (VALUES / VALUES.std(ddof=1), VALUES / VALUES.std(), "sqrt(6/5)"),
        (VALUES.reshape(2, 3), VALUES.reshape(2, 3).T, "transpose"),
        (VALUES, np.sort(VALUES), "another order"),
        (VALUES, VALUES.astype(np.float32), "float32"),
    ],
)
def test_hints(r, python, hint):
    assert hint in as_data(compare(r, python))["hints"][0]


@pytest.mark.parametrize(
    ("r", "python"),
    [(5, 6), (VALUES, VALUES**2), ([1, 1, 1, 2], [1, 1, 1, 3]), (VALUES, VALUES[:-1] + 1)],
)
def test_no_hint_without_proof(r, python):
    assert as_data(compare(r, python))["hints"] == []


@pytest.mark.parametrize(
    ("second", "verdict"),
    [
        ({"a": 2, "b": 0.5}, "same"),
        ({"b": 0.5, "a": 2}, "same"),
        ({"b": 2, "a": 0.5}, "differs"),
        ({"a": 2, "b": 0.25}, "differs"),
        ({"a": 2, "b": [0.5, 0.5]}, "differs"),
    ],
)
def test_each_record_in_a_list_is_compared_by_its_names(in_r, second, verdict):
    r = in_r("list(list(a = 1, b = 1.5), list(a = 2, b = 0.5))")
    assert compare(r, {"x": [{"a": 1, "b": 1.5}, second]}).verdict == verdict


@pytest.mark.parametrize(("last", "is_noise"), [(1e-17, True), (1e-3, False)])
def test_noise_around_zero_is_told_from_a_real_difference(last, is_noise):
    hints = compare([1.5, 2.5, 0.0], [1.5, 2.5, last]).hints
    assert ("noise" in [x.kind for x in hints]) == is_noise
