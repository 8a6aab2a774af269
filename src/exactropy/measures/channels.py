"""The information that passes through a channel, and the entropy rates of Markov sources."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from exactropy.distributions.channel import Channel
from exactropy.distributions.finite import Distribution
from exactropy.distributions.markov import MarkovChain
from exactropy.distributions.masses import sum_of
from exactropy.errors import InputError
from exactropy.exact.field import dot
from exactropy.exact.value import ZERO, Value, total
from exactropy.limits import Limit
from exactropy.measures.shannon import entropy

HIDDEN_WORK = Limit("the number of steps needed for the bounds on a hidden chain", 30_000_000)
HIDDEN_DEPTH = Limit("the length of the words in the bounds on a hidden chain", 1000)

# What one step costs where probabilities are not rational, in steps on integers.
_COST_OF_A_FORMULA = 3000


def noise_entropy(p: Distribution, channel: Channel) -> Value:
    """H(Y|X): the mean entropy of a row."""
    pairs = zip(channel.on_inputs(p), channel, strict=True)
    return total(mass * entropy(row) for mass, row in pairs if mass)


def mutual_information(p: Distribution, channel: Channel) -> Value:
    """I(X;Y) = H(Y) - H(Y|X), for the input distribution `p`."""
    return entropy(channel.output(p)) - noise_entropy(p, channel)


def entropy_rate(chain: MarkovChain, start: Distribution | None = None) -> Value:
    """The limit of H(X_1,...,X_n)/n. It needs `start` only if the closed classes differ in rate."""
    if start is not None:
        return noise_entropy(chain.stationary(start), chain.transitions)
    rate, *others = (noise_entropy(law, chain.transitions) for law in chain.equilibria)
    if any(rate.compare(other) != 0 for other in others):
        raise chain.needs_start("entropy rate")
    return rate


class BlockEntropies(NamedTuple):
    """Of the first n observations Y of a stationary chain X, given its first state or not."""

    given_state: Value
    alone: Value


def hidden_block_entropies(
    chain: MarkovChain, stationary: Distribution, emission: Channel, length: int
) -> tuple[BlockEntropies, BlockEntropies]:
    """The entropies of `length - 1` and of `length` observations, by the forward recursion.

    Their differences bound the entropy rate of Y: from above alone, and from below given X_1
    (Birch 1962).
    """
    if length < 1:
        raise InputError("the bounds need words of at least 1 symbol")
    HIDDEN_DEPTH.enforce(length)
    from_states = [
        _word_entropies(chain, Distribution.from_counts(unit), emission, length)
        if mass
        else (ZERO, ZERO)
        for mass, unit in zip(stationary, _unit_vectors(len(stationary)), strict=True)
    ]
    alone = _word_entropies(chain, stationary, emission, length)
    shorter, longer = (
        BlockEntropies(dot(list(stationary), [pair[k] for pair in from_states]), alone[k])
        for k in (0, 1)
    )
    return shorter, longer


def _unit_vectors(size: int) -> list[list[int]]:
    return [[int(i == j) for j in range(size)] for i in range(size)]


def _word_entropies(
    chain: MarkovChain, start: Distribution, emission: Channel, length: int
) -> tuple[Value, Value]:
    """Each word that can occur is held as its joint probabilities with the next state."""
    is_rational = start.is_rational and chain.transitions.is_rational and emission.is_rational
    moves, signals = (_columns(matrix, is_rational) for matrix in (chain.transitions, emission))
    words: list[Sequence[Any]] = [start.weights if is_rational else list(start)]
    size = len(start)
    cost = (
        (size + 1) * size * (size + 8) * len(signals) * (1 if is_rational else _COST_OF_A_FORMULA)
    )
    shorter, work = words, 0
    for _ in range(length):
        work += len(words) * cost
        HIDDEN_WORK.enforce(work)
        seen = ([a * b for a, b in zip(w, s, strict=True)] for w in words for s in signals)
        shorter, words = words, [[dot(w, move) for move in moves] for w in seen if any(w)]
    return _entropy_of(shorter), _entropy_of(words)


def _columns(channel: Channel, is_rational: bool) -> list[tuple[Any, ...]]:
    """The columns, as integers over one denominator if `is_rational`."""
    if not is_rational:
        return list(zip(*channel, strict=True))
    common = math.lcm(*(row.denominator for row in channel))
    rows = ([w * (common // row.denominator) for w in row.weights] for row in channel)
    return list(zip(*rows, strict=True))


def _entropy_of(words: Sequence[Sequence[Any]]) -> Value:
    weights = [sum_of(word) for word in words]
    whole = sum(weights) if isinstance(weights[0], int) else 1
    return entropy(Distribution.from_weights(weights, range(len(weights)), whole))
