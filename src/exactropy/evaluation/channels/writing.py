"""Pieces that the derivations of channels, codes and chains share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice

from flint import arb

from exactropy.distributions.channel import Channel
from exactropy.distributions.finite import Distribution, shown
from exactropy.evaluation.evaluator import Evaluator
from exactropy.exact.balls import ends, precision
from exactropy.exact.certify import Grid, Rounded, decimal_text
from exactropy.exact.value import Value, total
from exactropy.optimization.channels.optimum import Optimum
from exactropy.optimization.channels.symmetry import grouped, keys_of
from exactropy.syntax.build import ZERO, add, call, multiply, negate
from exactropy.syntax.derivation import Block, Chain, Phrase, Step, Table
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Dots, Items, Node, Number, Relation

MOST_ROWS = 32
MOST_WRITTEN_OUT = 8

_LARGEST_IN_A_CELL, _LONGEST_IN_A_CELL = 24, 48
_BOUND_DIGITS, _BOUND_BITS = 20, 112


class Solved(Value):
    """An optimal value that remembers the optimum, for callers who want more than the number."""

    def __init__(self, value: Value, optimum: Optimum) -> None:
        super().__init__(value)
        self.optimum = optimum


def brief(value: Value) -> Node:
    """A value for a table: its closed form if that is short, and otherwise its digits."""
    if value.is_symbolic or not value.is_finite:
        return shown(value)
    closed = value.tree() if value.form.size <= _LARGEST_IN_A_CELL else None
    return closed if closed and len(to_text(closed)) <= _LONGEST_IN_A_CELL else value.decimal_tree()


def table(header: Sequence[Node | Phrase], rows: Iterable[Sequence[Node | Phrase]]) -> Table:
    """A table that ends in dots if it would be long."""
    first = [tuple(row) for row in islice(rows, MOST_ROWS + 1)]
    first[MOST_ROWS:] = [(Dots(),) * len(header)] * (len(first) > MOST_ROWS)
    return Table(tuple(header), tuple(first))


def listing(items: Iterable[Node], brackets: str = "()") -> Items:
    first = list(islice(items, MOST_ROWS + 1))
    first[MOST_ROWS:] = [Dots()] * (len(first) > MOST_ROWS)
    return Items(tuple(first), brackets)


def is_writable(*laws: Distribution) -> bool:
    """Whether formulas in these masses would be short and exact."""
    return all(
        len(p.support) <= MOST_WRITTEN_OUT and all(mass.form.is_closed for mass in p) for p in laws
    )


def entropy_tree(p: Distribution) -> Node:
    """`H(1/4, 3/4)`, without the zero masses."""
    masses = [shown(mass) for mass in p if mass]
    return call("H", *masses) if masses[1:] else ZERO


def noise_terms(p: Distribution, channel: Channel) -> list[Node]:
    """The terms of H(Y|X), where rows that are permutations of each other share one."""
    masses = list(p)
    alike = grouped(tuple(sorted(keys_of(row.on_support()), key=str)) for row in channel)
    pairs = ((total(masses[x] for x in xs), entropy_tree(channel.rows[xs[0]])) for xs in alike)
    return [multiply([shown(mass), tree]) for mass, tree in pairs if mass and tree != ZERO]


def information_steps(p: Distribution, channel: Channel) -> list[Step]:
    """I(X;Y) as H(Y) - H(Y|X) in the masses themselves, if that is short."""
    if not is_writable(p, *channel) or not is_writable(output := channel.output(p)):
        return []
    difference = add([entropy_tree(output), *map(negate, noise_terms(p, channel))])
    return [Step("=", difference, _OUTPUT_LESS_NOISE)]


_OUTPUT_LESS_NOISE = Phrase(
    "entropy of the output, less the mean entropy of a row", "输出的熵减去各行熵的平均"
)


def squeezed(evaluator: Evaluator, node: Node, optimum: Optimum) -> list[Block]:
    """The two bounds around a value that has no closed form, each rounded away from it."""
    assert optimum.refinement
    size = max(map(abs, optimum.nats.bounds(1)))
    lost = max(0, size.denominator.bit_length() - size.numerator.bit_length())
    with precision(bits := _BOUND_BITS + lost):
        bounds = optimum.refinement.bounds(optimum.refinement.witness())
        balls = [bound / evaluator.base.nats.enclosure(bits) for bound in bounds]
        lower, upper = _outward(balls[0].union(balls[1]))
    return [Chain(Relation((lower, node, upper), ("<=", "<=")))]


def _outward(ball: arb) -> list[Node]:
    grid = Grid(10, _BOUND_DIGITS)
    points = [grid.nearest(end) for end in ends(ball)]
    texts = (
        decimal_text(Rounded(mantissa + step, exponent))
        for (mantissa, exponent), step in zip(points, (-1, 1), strict=True)
    )
    return [negate(Number(text[1:])) if text[0] == "-" else Number(text) for text in texts]
