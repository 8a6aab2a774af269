from itertools import combinations

import pytest

import exactropy as ex


def threshold_scheme(shares, needed):
    known = [f"H(S|{','.join(group)}) = 0" for group in combinations(shares, needed)]
    return known + [f"I(S;{','.join(group)}) = 0" for group in combinations(shares, needed - 1)]


@pytest.mark.parametrize(
    ("claim", "given", "outcomes"),
    [
        ("H(X) > 0", [], 1),
        ("I(X;Y) <= H(X)/2", [], 2),
        ("I(X;Y|Z) <= I(X;Y)", [], 4),
        ("I(A;B) <= I(A;B|C) + I(A;B|D) + I(C;D)", [], 4),
        ("H(S) = 0", threshold_scheme("ABC", 2), 9),
        ("H(S) = 0", threshold_scheme("ABCDE", 5), 32),
        ("H(X) = 0", ["H(X) < 0.001"], 2),
        ("2*I(C;D) <= I(A;B) + I(A;C,D) + 2*I(C;D|A) + I(C;D|B)", [], 16),
    ],
    ids=["constant", "copy", "xor", "and-or", "shamir", "parity", "biased", "gradient"],
)
def test_each_kind_of_candidate_gives_a_small_counterexample(claim, given, outcomes):
    (draws,) = ex.prove(claim, given).counterexample["draws"]
    assert len(draws["outcomes"]) <= outcomes


def test_ingletons_inequality_fails_by_its_known_amount():
    found = ex.prove("I(A;B) <= I(A;B|C) + I(A;B|D) + I(C;D)").counterexample
    assert ex.Value(found["left"]["exact"]) == ex.Value("5/2 - (3/2)log2(3)")
    assert found["right"]["exact"] == "0"


def test_a_large_entropy_is_reached_by_repeated_draws_and_not_by_a_large_table():
    (draws,) = ex.prove("H(X) <= 1000").counterexample["draws"]
    assert (len(draws["outcomes"]), draws["count"]) == (2, 1001)


def test_a_narrow_density_has_negative_entropy():
    found = ex.prove("h(X) >= -3").counterexample
    assert (found["scales"], found["left"]["exact"]) == ({"X": -4}, "-4")


def test_a_sum_in_a_counterexample_is_the_sum():
    joint = ex.prove("H(Z) >= H(X)", "Z = X + Y").joint
    values = [dict(zip(joint.variables, outcome, strict=True)) for outcome in joint.outcomes]
    assert all(value["X"] + value["Y"] == value["Z"] for value in values)
