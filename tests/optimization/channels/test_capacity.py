import pickle
import random
from fractions import Fraction

import numpy as np
import pytest

import exactropy as ex
from exactropy import Channel
from exactropy.exact.field import dot
from exactropy.optimization.channels.optimum import Method

TINY = Fraction(1, 10**30)
WIDE = [[0.7, 0.1, 0.1, 0.1], [0.1, 0.6, 0.3, 0], [0.2, 0, 0.2, 0.6]]


def random_channel(seed):
    """Small counts, so that zeros, ties and symmetries are common."""
    draw = random.Random(seed)
    inputs, outputs, top = draw.randint(2, 6), draw.randint(2, 5), draw.choice([1, 2, 9])
    counts = [[draw.randint(0, top) for _ in range(outputs)] for _ in range(inputs)]
    return Channel.from_counts([row if any(row) else [1] * outputs for row in counts])


def floats(values):
    return np.array([float(value) for value in values])


def divergences(channel, p):
    """In floats, and so independent of the code under test."""
    matrix = np.array([floats(row) for row in channel])
    ratios = np.divide(matrix, p @ matrix, out=np.ones_like(matrix), where=matrix > 0)
    return (matrix * np.log2(ratios)).sum(axis=1)


@pytest.mark.parametrize("seed", range(60))
def test_the_input_reaches_the_capacity_and_no_row_exceeds_it(seed):
    channel = random_channel(seed)
    found = ex.capacity(channel)
    p = floats(found.input)
    gains = divergences(channel, p)
    assert p.min() >= 0
    assert [p.sum(), p @ gains, gains.max()] == pytest.approx([1, *[float(found)] * 2], abs=1e-13)


@pytest.mark.parametrize("seed", range(40))
def test_under_a_budget_the_input_is_affordable_and_meets_the_upper_bound(seed):
    channel, draw = random_channel(seed), random.Random(seed)
    costs = np.array([draw.randint(0, 4) for _ in channel])
    budget = costs.min() + draw.randint(1, 5) / 4
    found = ex.capacity(channel, costs, budget)
    p, slope = floats(found.input), float(found.value.optimum.slope) / np.log(2)
    gains = divergences(channel, p)
    assert slope >= 0
    assert p @ costs <= budget + 1e-13
    bounds = [p @ gains, (gains - slope * (costs - budget)).max()]
    assert bounds == pytest.approx([float(found)] * 2, abs=1e-13)


@pytest.mark.parametrize(
    ("matrix", "exact"),
    [
        ([[1]], "0"),
        ([[0.3, 0.7]] * 3, "0"),
        ("ZChannel(1/2)", "log2(5/4)"),
        ("ZChannel(0.999)", "log2(1 + 0.001 * 0.999^999)"),
        ("[[1/3,1/6,1/2],[1/3,1/2,1/6]]", "log2(3) - H(1/3,1/6,1/2)"),
        ("[[2/3,1/3,0],[1/3,1/3,1/3],[0,1/3,2/3]]", "2/3"),
        ("[[1,0,0],[0,1/2,1/2],[0,1/2,1/2]]", "1"),
        ("cascade(ZChannel(1/2),BEC(1/3))", "(2/3) log2(5/4)"),
        ("parallel(ZChannel(1/2),BSC(1/10))", "log2(5/4) + 1 - Hb(1/10)"),
        ("BSC(1/pi)", "1 - Hb(1/pi)"),
    ],
)
def test_closed_forms(matrix, exact):
    assert ex.evaluate(ex.capacity(matrix).exact) == ex.evaluate(exact)


@pytest.mark.parametrize(
    "call",
    [
        "BSC(p)",
        "BEC(p)",
        "ZChannel(p)",
        "[[1-p,p],[q,1-q]]",
        "[[1,0,0],[0,1-p,p],[0,p,1-p]]",
        "[[1,0,0],[p,1-p,0],[0,0,1]]",
        "[[1,0],[p,1-p],[0,1]]",
        "[[1-p-q,p,q],[q,p,1-p-q]]",
        "BSC(p),(0,1),q",
    ],
)
def test_a_formula_in_parameters_agrees_with_the_capacity_at_a_point(call):
    formula = ex.evaluate(f"capacity({call})", "0<p<1/2", "0<q<1/2").exact
    general, special = (ex.evaluate(f, p=0.15, q=0.4) for f in (formula, f"capacity({call})"))
    assert general.digits(30) == special.digits(30)


def test_no_formula_is_given_where_the_support_changes_with_the_parameter():
    with pytest.raises(ex.Undecided, match="throughout the range"):
        ex.evaluate("capacity([[1,0,0],[p,1-2p,p],[0,0,1]])", "0<p<1/2")


def test_digits_without_a_closed_form_are_additive_over_a_product():
    single, double = ex.capacity(WIDE), ex.capacity(Channel(WIDE).product(WIDE))
    assert single.exact is None
    assert (2 * single).digits(200) == double.digits(200)


def test_the_input_has_certified_digits_too():
    found = ex.capacity(WIDE)
    assert ex.channel_information(found.input, WIDE).digits(60) == found.digits(60)
    assert pickle.loads(pickle.dumps(found)).input[0].digits(80) == found.input[0].digits(80)


def test_a_nearly_useless_channel_has_its_chi_squared_limit():
    third = Fraction(1, 3)
    found = ex.capacity([[third + TINY, third - TINY, third], [third, third + TINY, third - TINY]])
    # The rows differ by (1, -2, 1) TINY, and C is an eighth of the sum of squares over q.
    assert found.digits(20) == (ex.Value(TINY**2 * 18 / 8) / ex.ln(2)).digits(20)


def test_an_input_with_an_output_of_its_own_gets_a_mass_however_small():
    p = ex.capacity([[0.9, 0.1, 0, 0], [0, 0.2, 0.8, 0], [0.4999, 0, 0.5, 0.0001]]).input
    assert 0 < p[2] < ex.Value("1e-1000")


def test_rows_that_nearly_coincide_are_told_apart():
    row = [Fraction(8, 10), Fraction(1, 10), Fraction(1, 10)]
    better = [row[0] + TINY, row[1], row[2] - TINY]
    assert ex.capacity([row, better, [0, 0.2, 0.8]]).input.support == (1, 2)


def test_one_of_many_optimal_inputs_is_certified():
    counts = [[0, 0, 1, 2], [0, 1, 2, 0], [1, 1, 0, 0], [0, 2, 1, 0], [1, 0, 0, 1]]
    channel = Channel.from_counts(counts).product(WIDE)
    found = ex.capacity(channel)
    assert found.value.optimum.method is Method.BOUNDS
    assert ex.channel_information(found.input, channel).digits(25) == found.digits(25)


@pytest.mark.parametrize("budget", [0, TINY, 0.5, 1])
def test_a_tight_budget_is_spent_exactly(budget):
    spent = dot(list(ex.capacity(WIDE, [0, 1, 3], budget).input), [0, 1, 3])
    assert spent.digits(30) == ex.Value(budget).digits(30)


@pytest.mark.parametrize("budget", [2, "oo"])
def test_a_loose_budget_changes_nothing(budget):
    assert ex.capacity(WIDE, [0, 1, 3], budget).digits(30) == ex.capacity(WIDE).digits(30)


def test_a_budget_below_every_cost_is_refused():
    with pytest.raises(ex.InputError, match="the cheapest costs 1"):
        ex.capacity(WIDE, [1, 2, 3], 0.5)
