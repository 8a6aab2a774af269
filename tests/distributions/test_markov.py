import random

import pytest

from exactropy import Channel, Distribution, InputError, Undecided, Value
from exactropy.distributions.markov import MarkovChain
from exactropy.exact.parameters import Parameter


def chain(counts):
    return MarkovChain(Channel.from_counts(counts))


@pytest.mark.parametrize("seed", range(20))
def test_the_long_run_is_stationary_and_is_the_mean_of_late_steps(seed):
    draw = random.Random(seed)
    counts = [[draw.choice([0, 0, 0, 1, 2]) for _ in range(5)] for _ in range(5)]
    for row in counts:
        row[draw.randrange(5)] += not any(row)
    markov = chain(counts)
    now = Distribution.from_counts([draw.randint(1, 5) for _ in range(5)])
    law = markov.stationary(now)
    assert markov.transitions.output(law) == law
    steps = [now := markov.transitions.output(now) for _ in range(210)][-60:]
    means = [sum(float(step[i]) for step in steps) / 60 for i in range(5)]
    assert means == pytest.approx(list(map(float, law)), abs=1e-4)


@pytest.mark.parametrize(
    ("counts", "period"),
    [
        ([[1]], 1),
        ([[0, 1, 0], [0, 0, 1], [1, 0, 0]], 3),
        ([[0, 1, 0], [1, 0, 1], [1, 0, 0]], 1),
        ([[1, 1, 0], [0, 0, 1], [0, 1, 0]], 2),
    ],
)
def test_the_period_is_the_gcd_of_the_cycles(counts, period):
    (closed,) = chain(counts).closed_classes
    assert chain(counts).period(closed) == period


def test_the_gamblers_ruin_needs_a_start():
    ruin = chain([[1, 0, 0, 0], [1, 0, 2, 0], [0, 1, 0, 2], [0, 0, 0, 1]])
    assert list(ruin.stationary([0, 1, 0, 0])) == [Value("3/7"), 0, 0, Value("4/7")]
    with pytest.raises(InputError, match=r"never leaves \{0\}, nor \{3\}"):
        ruin.stationary()


def test_columns_follow_the_names_of_the_rows():
    markov = chain({"a": {"b": 1}, "b": {"b": 1, "a": 1}, "c": {"a": 1}})
    assert markov.stationary() == Distribution({"a": "1/3", "b": "2/3", "c": 0})


def test_a_transition_matrix_must_be_square():
    with pytest.raises(InputError, match="2 rows and 3 columns"):
        chain([[1, 1, 1], [1, 1, 1]])


def test_a_transition_that_may_be_impossible_leaves_the_long_run_undecided():
    a = Value(Parameter("a", (0, 1, True, False)))
    with pytest.raises(Undecided, match="whether the probability a is 0"):
        MarkovChain(Channel([[1 - a, a], [0, 1]])).stationary([1, 0])
