"""Channels by name and from other channels, and what a channel makes of an input distribution."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from exactropy.distributions.channel import Channel
from exactropy.distributions.finite import Distribution, shown
from exactropy.distributions.joint import Joint
from exactropy.evaluation.channels.arguments import (
    as_array,
    channel_of,
    on_rows,
    one_of,
    whole_number,
)
from exactropy.evaluation.channels.writing import information_steps, is_writable
from exactropy.evaluation.evaluator import Evaluator
from exactropy.evaluation.expansion import SUBSTITUTION
from exactropy.evaluation.things import Explained, Working
from exactropy.exact.arithmetic import arguments_of
from exactropy.exact.value import Value
from exactropy.measures.channels import mutual_information
from exactropy.syntax.build import add, divide
from exactropy.syntax.derivation import Phrase, Step
from exactropy.syntax.tree import Apply, Items, Mul, Node

_OUTPUT = Phrase(
    "Each output has the mass of each input times its entry in that row, summed over the inputs.",
    "各输出的概率，等于每个输入的概率乘以该行的相应元素，再对输入求和。",
)
_BAYES = Phrase(
    "By Bayes' rule, each joint probability is divided by the probability of its output.",
    "由贝叶斯公式，将各联合概率除以相应输出的概率。",
)
_CASCADE = Phrase(
    "The matrix of a cascade is the product of the matrices.", "级联信道的矩阵是各矩阵之积。"
)
_PARALLEL = Phrase(
    "The matrix of independent channels side by side is the Kronecker product of theirs.",
    "独立并联信道的矩阵是各矩阵的克罗内克积。",
)


def _named(make: Callable[[Value], Channel]) -> Callable[[Evaluator, Apply], Explained]:
    def builtin(evaluator: Evaluator, node: Apply) -> Explained:
        (probability,) = arguments_of(node, 1)
        return _explained(make(evaluator.value(probability)))

    return builtin


def _explained(channel: Channel, *reasons: Phrase) -> Explained:
    return Explained(as_array(channel), lambda: Working(before=reasons))


bsc, bec, zchannel = map(_named, (Channel.binary_symmetric, Channel.erasure, Channel.z))


def symmetric_channel(evaluator: Evaluator, node: Apply) -> Explained:
    size, error = one_of(node, "size,error")
    count = whole_number(evaluator, size, "the number of symbols")
    return _explained(Channel.symmetric(count, evaluator.value(error)))


def cascade(evaluator: Evaluator, node: Apply) -> Explained:
    return _explained(reduce(Channel.cascade, _channels(evaluator, node)), _CASCADE)


def parallel(evaluator: Evaluator, node: Apply) -> Explained:
    return _explained(Channel.product(*_channels(evaluator, node)), _PARALLEL)


def _channels(evaluator: Evaluator, node: Apply) -> list[Channel]:
    return [channel_of(evaluator, part) for part in arguments_of(node, None)]


def _fed(evaluator: Evaluator, source: Node, matrix: Node) -> tuple[Distribution, Channel]:
    channel = channel_of(evaluator, matrix)
    return on_rows(evaluator, source, channel), channel


def _products(p: Distribution, channel: Channel, y: object) -> list[Node]:
    pairs = zip(p, channel, strict=True)
    return [Mul((shown(mass), shown(row[y]))) for mass, row in pairs]


def output(evaluator: Evaluator, node: Apply) -> Explained:
    p, channel = _fed(evaluator, *one_of(node, "p,W"))

    def working() -> Working:
        if not is_writable(p, *channel) or channel.rows[0].is_labelled:
            return Working(before=[_OUTPUT])
        sums = Items(tuple(add(_products(p, channel, y)) for y in channel.outputs))
        return Working([Step("=", sums, SUBSTITUTION)], [_OUTPUT])

    return Explained(channel.output(p), working)


def joint(evaluator: Evaluator, node: Apply) -> Joint:
    p, channel = _fed(evaluator, *one_of(node, "p,W"))
    return channel.joint(p)


def posterior(evaluator: Evaluator, node: Apply) -> Explained:
    source, matrix, *seen = one_of(node, "p,W", "p,W,y")
    p, channel = _fed(evaluator, source, matrix)
    if not seen:
        return _explained(channel.reversed(p), _BAYES)
    y = evaluator.outcome(seen[0])

    def working() -> Working:
        if not is_writable(p, *channel) or p.is_labelled:
            return Working(before=[_BAYES])
        whole = shown(channel.output(p)[y])
        quotients = Items(tuple(divide(part, whole) for part in _products(p, channel, y)))
        return Working([Step("=", quotients, SUBSTITUTION)], [_BAYES])

    return Explained(channel.posterior(p, y), working)


def channel_information(evaluator: Evaluator, node: Apply) -> Explained:
    """The mutual information of the input and the output, also written `I(p,W)`."""
    p, channel = _fed(evaluator, *one_of(node, "p,W"))
    nats = mutual_information(p, channel)
    return evaluator.information(nats, lambda: Working(information_steps(p, channel)))
