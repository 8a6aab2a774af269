import itertools
import random

import pytest

from exactropy import Distribution, InputError, LimitExceeded
from exactropy.measures.codes.code import kraft_sum
from exactropy.measures.codes.huffman import blocks_of, huffman


@pytest.mark.parametrize("arity", [2, 3, 4])
@pytest.mark.parametrize("size", range(2, 8))
def test_no_lengths_that_satisfy_kraft_do_better(size, arity):
    draw = random.Random(size * arity)
    counts = sorted((draw.randint(0, 9) + (i == 0) for i in range(size)), reverse=True)
    code = huffman(Distribution.from_counts(counts), arity)
    best = min(
        sum(c * n for c, n in zip(counts, lengths, strict=True))
        for lengths in itertools.combinations_with_replacement(range(1, size), size)
        if sum(arity ** (size - n) for n in lengths) <= arity**size
    )
    assert code.is_prefix_free
    assert kraft_sum(code.lengths, arity) <= 1
    assert code.expected_length() * sum(counts) == best


def test_ties_go_to_the_lengths_of_least_variance():
    assert huffman(Distribution([0.4, 0.2, 0.2, 0.1, 0.1])).lengths == [2, 2, 2, 3, 3]


def test_a_lone_symbol_needs_no_digit():
    assert huffman(Distribution([1])).words == {0: ""}


def test_irrational_masses_are_ordered_exactly():
    p = Distribution(["1 - 1/e - 1/pi", "1/pi", "1/e"])
    assert huffman(p).lengths == [2, 2, 1]


@pytest.mark.parametrize("length", [1, 2, 5])
def test_a_block_wastes_less_than_one_digit(length):
    assert 0 < huffman(blocks_of(Distribution([0.9, 0.1]), length)).redundancy() < 1


def test_decoding_undoes_encoding():
    code = huffman(Distribution.from_samples("abracadabra"), 3)
    assert "".join(code.decode(code.encode("barbara"))) == "barbara"
    with pytest.raises(InputError, match="no word begins"):
        code.decode(code.encode("ad")[:-1])


def test_too_many_blocks_are_refused():
    with pytest.raises(LimitExceeded):
        blocks_of(Distribution.uniform(10), 10)
