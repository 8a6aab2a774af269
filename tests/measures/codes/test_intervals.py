import itertools
import random
from fractions import Fraction

import pytest

from exactropy import Distribution, InputError
from exactropy.measures.codes.intervals import narrowing, shannon_code, shannon_fano_elias_code


@pytest.mark.parametrize(("make", "extra"), [(shannon_code, 0), (shannon_fano_elias_code, 1)])
@pytest.mark.parametrize("arity", [2, 3, 10])
@pytest.mark.parametrize("seed", range(3))
def test_the_words_are_prefix_free_and_as_long_as_the_information(make, extra, arity, seed):
    draw = random.Random(seed)
    p = Distribution.from_counts([draw.randint(0, 4) ** 3 for _ in range(9)])
    code = make(p, arity)
    assert code.is_prefix_free
    assert tuple(code.words) == p.support
    for symbol, word in code.words.items():
        assert 1 <= p[symbol] * Fraction(arity) ** (len(word) - extra) < arity
    assert extra <= code.redundancy() < extra + 1


def test_an_exact_power_is_not_rounded_up():
    p = Distribution.from_counts([1, 124])
    assert shannon_code(p, 5).lengths == [3, 1]


def test_the_intervals_of_all_messages_tile_the_unit_interval_and_hold_their_words():
    p, end = Distribution([0.2, 0.5, 0.3]), 0
    for message in itertools.product(range(3), repeat=3):
        *_, interval = narrowing(p, message)
        word = interval.elias_word(2)
        first, last = (Fraction(int(word, 2) + k, 2 ** len(word)) for k in (0, 1))
        assert end == interval.low <= first < last <= interval.high
        end = interval.high
    assert end == 1


def test_an_impossible_message_has_no_interval():
    with pytest.raises(InputError, match="probability 0"):
        list(narrowing(Distribution([1, 0]), [0, 1]))
