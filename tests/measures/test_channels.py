import itertools
import math

import pytest

import exactropy as ex

P = ex.Channel.from_counts([[2, 1, 1], [0, 1, 1], [1, 1, 0]])


def test_channel_information_is_that_of_the_joint_distribution():
    p = [0.2, 0.3, 0.5]
    assert ex.channel_information(p, P) == ex.evaluate("I(X;Y)", P.joint(p))


def test_the_entropy_rate_is_a_conditional_entropy_in_equilibrium():
    law = ex.stationary_distribution(P).value
    assert ex.entropy_rate(P) == ex.evaluate("H(Y|X)", P.joint(law))


def test_the_start_is_needed_only_where_closed_classes_differ_in_rate():
    assert ex.entropy_rate([[1, 0], [0, 1]]) == 0
    split = [[0.5, 0.5, 0], [0.5, 0.5, 0], [0, 0, 1]]
    assert ex.entropy_rate(split, [0.25, 0, 0.75]) == 0.25
    with pytest.raises(ex.InputError, match="depends on where the chain starts"):
        ex.entropy_rate(split)


def test_the_bounds_on_a_function_of_a_chain_are_conditional_entropies():
    law, shows = ex.stationary_distribution(P).value, "aba"
    paths = ex.Distribution(
        {
            path: law[path[0]] * math.prod(P[a][b] for a, b in itertools.pairwise(path))
            for path in itertools.product(range(3), repeat=3)
        }
    )
    joint = ex.Joint.of(paths.map(lambda path: (path[0], *(shows[x] for x in path))), "X,U,V,W")
    lower, upper = ex.entropy_rate_bounds(P, list(shows), 3)
    assert lower == ex.evaluate("H(W|U,V,X)", joint)
    assert upper == ex.evaluate("H(W|U,V)", joint)


def test_the_bounds_close_in_as_the_words_grow():
    pairs = [list(ex.entropy_rate_bounds("BSC(0.1)", "BSC(0.2)", n)) for n in (1, 2, 5)]
    assert pairs[0][0] < pairs[1][0] < pairs[2][0] < pairs[2][1] < pairs[1][1] < pairs[0][1]


def test_the_bounds_meet_where_nothing_is_hidden():
    assert list(ex.entropy_rate_bounds(P, [0, 1, 2], 2)) == [ex.entropy_rate(P)] * 2
