import random

import numpy as np
import pytest

import exactropy as ex

SQUARES = [[0, 1, 4], [1, 0, 1], [4, 1, 0]]


def floats(rows):
    return np.array([[float(entry) for entry in row] for row in rows])


@pytest.mark.parametrize("seed", range(60))
def test_the_test_channel_is_good_enough_and_meets_blahuts_bound(seed):
    draw = random.Random(seed)
    letters, words = draw.randint(2, 5), draw.randint(2, 5)
    source = ex.Distribution.from_counts([draw.randint(1, 9) for _ in range(letters)])
    table = np.array([[draw.randint(0, 6) for _ in range(words)] for _ in range(letters)])
    table = 1 - np.eye(letters, dtype=int) if seed % 4 == 0 else table
    low, high = ex.distortion_range(source, table)
    level = low + (high - low) * draw.randint(1, 9) / 10
    found = ex.rate_distortion(source, level, distortion=table, base="e")

    (p,), (q,), slope = (
        floats([source]),
        floats([found.reproduction]),
        float(found.value.optimum.slope),
    )
    assert p @ (floats(found.test_channel) * table).sum(axis=1) <= float(level) + 1e-12
    kernel = np.exp(-slope * table)
    lower = (
        -slope * float(level) - p @ np.log(kernel @ q) - np.log((p / (kernel @ q) @ kernel).max())
    )
    upper = float(ex.channel_information(source, found.test_channel, base="e") + 1) - 1
    assert [lower, upper] == pytest.approx([float(found)] * 2, abs=1e-12)


@pytest.mark.parametrize(
    ("call", "exact"),
    [
        ("(1/4,3/4),0.1", "Hb(1/4) - Hb(0.1)"),
        ("(1/4,3/4),0", "Hb(1/4)"),
        ("(1/4,3/4),1/4", "0"),
        ("(1/4,0,3/4),0.1", "Hb(1/4) - Hb(0.1)"),
        ("(1/4,3/4),[[1,4],[5,2]],2.05", "Hb(1/4) - Hb(0.1)"),
        ("uniform(5),1/2", "log2(5) - 2"),
        ("(1/2,1/2),[[0,oo,1],[oo,0,1]],0.3", "0.7"),
        ("(1/2,1/4,1/4),[[0,1],[1,0],[2,0]],0", "1"),
        ("(1/2,1/2),[[0,oo],[oo,0]],7", "1"),
    ],
)
def test_closed_forms(call, exact):
    assert ex.evaluate(f"rate_distortion({call}) == {exact}").holds


def test_bernoulli_with_parameters_is_a_difference_of_entropies():
    assert ex.evaluate("rate_distortion((p,1-p),D) == Hb(p) - Hb(D)", "0<p<1/2", "0<D<p").holds


@pytest.mark.parametrize("level", [0.1, 0.4, 0.9])
def test_bernoulli_with_open_ranges_covers_every_case(level):
    formula = ex.evaluate("rate_distortion((p,1-p),D)", "0<p<1", "D>0").exact
    assert ex.evaluate(formula, p=0.7, D=level) == ex.rate_distortion([0.7, 0.3], level)


def test_the_curve_falls_convexly_from_the_entropy_to_zero():
    p = ["1/2", "1/3", "1/6"]
    levels = ["0", "1e-40", "1/5", "2/5", "3/5", "2/3 - 1e-40", "2/3"]
    rates = [ex.rate_distortion(p, level, distortion=SQUARES) for level in levels]
    assert ex.entropy(p) == rates[0] > rates[1] > rates[2] > rates[4] > rates[5] > rates[6] == 0
    assert rates[2] + rates[4] > 2 * rates[3]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([[1, 2], [2, 1]], "no code has a mean distortion below 1"),
        ([[0, 1], [-1, 0]], "2nd row has a negative distortion"),
        ([[0, "-oo"], [1, 0]], "1st row has a negative distortion"),
        ([["oo", "oo"], [1, 0]], "no finite distortion"),
        (SQUARES, "3 entries where 2 are needed"),
        ({0: {"a": 0}, 1: {"b": 0}}, "do not all have the same labels"),
    ],
)
def test_an_impossible_problem_is_refused(table, message):
    with pytest.raises(ex.InputError, match=message):
        ex.rate_distortion([0.5, 0.5], 0.5, distortion=table)
