"""A proof by calculus in words. Long runs of subdivision are counted, not listed."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from exactropy.exact.rationals import from_fraction, rational_tree
from exactropy.proving.analytic.calculus import (
    Absolute,
    Concave,
    Evident,
    Factor,
    Goal,
    Minimum,
    Monotone,
    Proof,
    Rule,
    Split,
    Sweep,
)
from exactropy.proving.sums.algebra.factors import factored
from exactropy.proving.sums.algebra.intervals import Interval, is_infinite
from exactropy.proving.sums.display import Display
from exactropy.syntax.build import INFINITY, negate
from exactropy.syntax.derivation import Block, Phrase
from exactropy.syntax.tree import Items, Node

_MOST_PIECES_LISTED = 3

_RISES = Phrase(
    "As {1} runs through {2}, {0} rises, since its derivative {3} is not negative, "
    "from the limit {4}.",
    "当 {1} 取遍 {2} 时，{0} 的导数 {3} 非负，故它从极限值 {4} 起递增。",
)
_FALLS = Phrase(
    "As {1} runs through {2}, {0} falls, since its derivative {3} is not positive, "
    "to the limit {4}.",
    "当 {1} 取遍 {2} 时，{0} 的导数 {3} 非正，故它递减至极限值 {4}。",
)
_TURNS = Phrase(
    "The derivative of {0} in {1} is {2}, which turns from negative to positive at {3}. "
    "The least value, taken there, is {4}.",
    "{0} 对 {1} 的导数为 {2}，在 {3} 处由负变正，故在该点取最小值 {4}。",
)
_CONVEX = Phrase(
    "In {1}, {0} is convex, since its second derivative {2} is not negative, and its slope is zero "
    "at {3}. The least value, taken there, is {4}.",
    "{0} 对 {1} 的二阶导数 {2} 非负，故为凸函数；其导数在 {3} 处为零，在该点取最小值 {4}。",
)
_CONCAVE = Phrase(
    "In {1}, {0} is concave, since its second derivative {2} is not positive. "
    "At the ends of {3} its limits are {4} and {5}.",
    "{0} 对 {1} 的二阶导数 {2} 非正，故为凹函数；它在 {3} 两端的极限为 {4} 和 {5}。",
)
_SWEEP = Phrase(
    "{0} only grows as {1} moves away from {2}, by the sign of its derivative {3}. "
    "It starts at {4}.",
    "由导数 {3} 的符号，{1} 离开 {2} 时 {0} 只增不减；其起始值为 {4}。",
)
_FACTORS = Phrase("{0} is the product of {1} and {2}.", "{0} 是 {1} 与 {2} 之积。")
_EITHER = Phrase(
    "By the sign of {1}, {0} is one of {2} and {3}.", "按 {1} 的符号，{0} 等于 {2} 或 {3}。"
)
_AT_LEAST = Phrase(
    "With an absolute value dropped, {0} is at least {1}.", "去掉一个绝对值，{0} 不小于 {1}。"
)
_CUT = Phrase("For {0}, cut the range of {1} at {2}.", "对 {0}，在 {2} 处分割 {1} 的范围。")
_PIECES = Phrase(
    "For {0}, cut the range of {1} into {2} pieces. On each, interval arithmetic bounds the "
    "function or one of its derivatives.",
    "对 {0}，把 {1} 的范围分成 {2} 段，在每一段上用区间算术估计该函数或其导数。",
)
_ENCLOSED = Phrase(
    "On this piece, interval arithmetic gives the sign of {0}.",
    "在这一段上，由区间算术得到 {0} 的符号。",
)


def explain_calculus(goal: Goal, proof: Proof, display: Display) -> Iterator[Block]:
    rule, premises = proof.rule, proof.rule.premises(goal)
    step = _Step(goal, display)
    if isinstance(rule, Split) and _pieces(proof) > _MOST_PIECES_LISTED:
        yield _PIECES(step.show(goal), step.show(rule.x), str(_pieces(proof)))
        return
    yield step.sentence(rule, premises)
    for premise, inner in zip(premises, proof.premises, strict=True):
        if inner.rule != Evident() or isinstance(rule, Split):
            yield from explain_calculus(premise, inner, display)


class _Step(NamedTuple):
    goal: Goal
    display: Display

    def show(self, part: Goal | Node) -> Node:
        term = part.normal.collected(part.function) if isinstance(part, Goal) else part
        return self.display(term, self.goal.term)

    def slope(self, x: Node, order: int = 1) -> Node:
        """In factors, unless it has logarithms."""
        goal = self.goal
        for _ in range(order):
            goal = goal.about(goal.slope(x))
        if any(atom.kind == "ln" and atom.argument.atoms for atom in goal.function.atoms):
            return self.show(goal)
        coefficient, powers = factored(goal.function)
        return self.show(goal.normal.monomial_term(powers, coefficient))

    def sentence(self, rule: Rule, premises: list[Goal]) -> Phrase:
        show, function = self.show, self.show(self.goal)
        parts = [show(premise) for premise in premises]
        match rule:
            case Monotone(x, direction):
                phrase = _RISES if direction > 0 else _FALLS
                return phrase(function, show(x), _range(self.goal, x), self.slope(x), parts[0])
            case Minimum(x, at, convex):
                phrase = _CONVEX if convex else _TURNS
                return phrase(function, show(x), self.slope(x, 1 + convex), show(at), parts[0])
            case Sweep(x, start):
                return _SWEEP(function, show(x), show(start), self.slope(x), parts[0])
            case Concave(x):
                return _CONCAVE(function, show(x), self.slope(x, 2), _range(self.goal, x), *parts)
            case Factor():
                return _FACTORS(function, *parts)
            case Absolute(inside, side):
                return (
                    _AT_LEAST(function, parts[1])
                    if side
                    else _EITHER(function, show(inside), *parts)
                )
            case Split(x, at):
                return _CUT(function, show(x), show(at))
        return _ENCLOSED(function)


def _pieces(proof: Proof) -> int:
    return sum(map(_pieces, proof.premises)) if isinstance(proof.rule, Split) else 1


def _range(goal: Goal, x: Node) -> Node:
    interval: Interval = goal.region.range(goal.atom(x))
    low, high = (
        (INFINITY if end > 0 else negate(INFINITY))
        if is_infinite(end)
        else rational_tree(from_fraction(Fraction(end)))
        for end in interval[:2]
    )
    return Items((low, high))
