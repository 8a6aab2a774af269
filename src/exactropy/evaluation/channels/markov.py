"""Markov chains, from a matrix of transitions and, where it matters, the first state's law."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exactropy.distributions.channel import Channel
from exactropy.distributions.finite import Distribution
from exactropy.distributions.markov import MarkovChain
from exactropy.errors import InputError, located
from exactropy.evaluation.channels.arguments import (
    channel_of,
    for_each,
    on_rows,
    one_of,
    whole_number,
)
from exactropy.evaluation.channels.writing import brief, is_writable, noise_terms, table
from exactropy.evaluation.evaluator import Evaluator
from exactropy.evaluation.things import Array, Explained, Thing, Working, outcome_of_thing
from exactropy.exact.value import Value
from exactropy.measures import channels
from exactropy.syntax.build import add
from exactropy.syntax.derivation import Block, Phrase, Step
from exactropy.syntax.tree import Apply, Items, Node, Number

_IRREDUCIBLE = Phrase(
    "Every state reaches every other, so there is just one stationary distribution.",
    "各状态互通，故平稳分布唯一。",
)
_TRANSIENT = Phrase(
    "The chain leaves the states {0} for good, so they have no share of the long run.",
    "状态{0}是非常返的，长期来看所占比例为 0。",
)
_PERIODIC = Phrase(
    "The class {0} has period {1}: there the stationary distribution is the share of time in each "
    "state, and not a limit of the distributions at each step.",
    "类{0}的周期为 {1}：此时平稳分布是各状态所占的时间比例，而不是各步分布的极限。",
)
_CLASSES = Phrase("The chain ends in one of these closed classes.", "链最终落入下列闭类之一。")
_CLASS, _CHANCE = Phrase("class", "闭类"), Phrase("share", "所占比例")
_SAME_RATE = Phrase(
    "All of them have the same rate, so take the first.", "它们的熵率都相同，故取第一个。"
)
_BALANCE = Phrase(
    "Solving the balance equations gives the stationary distribution {0}.",
    "解平衡方程，得平稳分布{0}。",
)
_MEAN_ROW = Phrase("stationary mean of the entropy of a row", "各行熵按平稳分布的平均")
_GCD = Phrase(
    "The period is the greatest common divisor of the lengths of the cycles in the class {0}.",
    "周期是类{0}中各回路长度的最大公约数。",
)
_SANDWICH = Phrase(
    "The entropy of observation {0} given those before it bounds the rate from above. Given the "
    "first state too, it bounds the rate from below. Each is the difference of two entropies.",
    "给定此前的观测时，第 {0} 个观测的条件熵是熵率的上界；再给定初始状态，则是下界。"
    "两者都是两个熵之差。",
)
_BLOCK_HEADER = (
    Phrase("observations", "观测数"),
    Phrase("entropy given the first state", "给定初始状态的熵"),
    Phrase("entropy", "熵"),
)


def _chain(
    evaluator: Evaluator, matrix: Node, *first: Node
) -> tuple[MarkovChain, Distribution | None]:
    with located(matrix.span):
        chain = MarkovChain(channel_of(evaluator, matrix))
    return chain, on_rows(evaluator, first[0], chain.transitions) if first else None


def _structure(chain: MarkovChain, start: Distribution | None) -> Iterator[Block]:
    classes = chain.closed_classes
    if chain.transient:
        yield _TRANSIENT(chain.set_tree(chain.transient))
    elif len(classes) == 1:
        yield _IRREDUCIBLE
    if len(classes) > 1:
        columns = [list(map(chain.set_tree, classes))]
        columns += [list(map(brief, chain.absorption(start)))] if start else []
        yield _CLASSES
        yield table([_CLASS, _CHANCE][: len(columns)], zip(*columns, strict=True))
        yield from [_SAME_RATE] * (start is None)
    for states in () if chain.transitions.is_symbolic else classes:
        if (length := chain.period(states)) > 1:
            yield _PERIODIC(chain.set_tree(states), str(length))


def stationary(evaluator: Evaluator, node: Apply) -> Explained:
    chain, start = _chain(evaluator, *one_of(node, "P", "P,start"))
    law = chain.stationary(start)
    return Explained(law, lambda: Working(before=[*_structure(chain, start), _BALANCE(law.tree())]))


def period(evaluator: Evaluator, node: Apply) -> Explained:
    chain, _ = _chain(evaluator, *one_of(node, "P"))
    first, *others = chain.closed_classes
    if any(chain.period(states) != chain.period(first) for states in others):
        raise InputError("the closed classes of this chain have different periods")
    reason = _GCD(chain.set_tree(first))
    return Explained(Value(chain.period(first)), lambda: Working(before=[reason]))


def entropy_rate(evaluator: Evaluator, node: Apply) -> Explained:
    chain, start = _chain(evaluator, *one_of(node, "P", "P,start"))

    def working() -> Working:
        law = chain.stationary(start) if start else chain.equilibria[0]
        before = [*_structure(chain, start), _BALANCE(law.tree())]
        if not is_writable(law, *chain.transitions):
            return Working(before=before)
        return Working([Step("=", add(noise_terms(law, chain.transitions)), _MEAN_ROW)], before)

    return evaluator.information(channels.entropy_rate(chain, start), working)


def _emission(evaluator: Evaluator, node: Node, chain: MarkovChain) -> Channel:
    """What each state shows: a label, or a distribution of labels."""
    written = node.items if isinstance(node, Items) and node.brackets != "{}" else ()
    if len(written) == len(chain.states) and not isinstance(written[0], Items):
        shows: Sequence[Thing] = list(map(evaluator.outcome, written))
    else:
        shows = for_each(evaluator, node, chain.states).entries
    with located(node.span):
        if isinstance(shows[0], Array):
            return Channel(Array(shows).plain(), name="the matrix of observations")
        return Channel([{outcome_of_thing(label): 1} for label in shows])


def entropy_rate_bounds(evaluator: Evaluator, node: Apply) -> Explained:
    matrix, function, depth, *first = one_of(node, "P,f,n", "P,f,n,start")
    chain, start = _chain(evaluator, matrix, *first)
    law, length = chain.stationary(start), whole_number(evaluator, depth, "the length")
    emission = _emission(evaluator, function, chain)
    blocks = channels.hidden_block_entropies(chain, law, emission, length)
    shorter, longer = ([evaluator.base.of_nats(h) for h in block] for block in blocks)
    bounds = [after - before for before, after in zip(shorter, longer, strict=True)]

    def working() -> Working:
        lines = {length - 1: shorter, length: longer}
        rows = ([Number(str(n)), *map(brief, line)] for n, line in lines.items())
        setup = [*_structure(chain, start), _BALANCE(law.tree()), _SANDWICH(str(length))]
        return Working(before=[*setup, table(_BLOCK_HEADER, rows)])

    return Explained(Array(bounds), working, is_information=True)
