"""Induction on the length `n` of a sum or of a list of random variables.

If d(n) is the larger side less the other, the claim follows from its case n = 1 and from the same
comparison between d(n) and d(n - 1). In that step, `X_1,...,X_{n-1}` is one random variable.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from exactropy.proving.linear.reading.unrolling import unroll
from exactropy.proving.sums.reading.idioms import regularised
from exactropy.proving.sums.reading.notation import is_capital, measure_name
from exactropy.proving.sums.terms import Unreadable
from exactropy.syntax.build import ONE, TWO, ZERO, add, multiply, negate, relate, subtract
from exactropy.syntax.tree import (
    Add,
    Apply,
    Big,
    Dots,
    Items,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Power,
    Relation,
    Subscript,
)


class Induction:
    """`blocks` gives the name that stands for the first n - 1 variables of each sequence."""

    def __init__(self, claim: Relation) -> None:
        self.sides = [_with_lists(regularised(side)) for side in claim.operands]
        self.sign = claim.signs[0]
        nodes = [node for side in self.sides for node in side.walk()]
        counters = {
            n.below.operands[0]
            for n in nodes
            if isinstance(n, Big) and isinstance(n.below, Relation)
        }
        ends = {node.above for node in nodes if isinstance(node, Big)}
        ends |= {
            end for node in nodes if isinstance(node, Apply) for _, _, end in _lists(node.arguments)
        }
        lengths = [end for end in ends - counters if isinstance(end, Name) and end.text != "oo"]
        if len(lengths) != 1 or self.sign == "!=":
            raise Unreadable("there is no one length to induct on")
        self.n = lengths[0]
        self.before = subtract(self.n, ONE)
        self.letters = (Name(c) for c in "ABCDFGJKLMRST" if Name(c) not in nodes)
        self.blocks: dict[Node, Node] = {}
        indexed = [node.base for node in nodes if isinstance(node, Subscript)]
        self.is_about_variables = any(map(measure_name, nodes)) and all(map(is_capital, indexed))

    def case(self, node: Node, length: int) -> Node:
        """As a sum of one term, which tells `unroll` that X_1,...,X_{n-1} may be empty."""
        number = Number(str(length))
        return unroll(Big("sum", _with_lists(node), relate(self.n, "=", number), number))

    def claim_at(self, length: int) -> Node:
        return relate(self.case(self.sides[0], length), self.sign, self.case(self.sides[1], length))

    def step(self) -> Node:
        """What each side gains from n - 1 to n. A strict claim need only not lose ground."""
        left, right = (self._blocked(self._gain(side)) for side in self.sides)
        return relate(left, self.sign if "=" in self.sign else f"{self.sign}=", right)

    def step_assumptions(self, given: Sequence[Node]) -> Iterator[Node]:
        """Of those that mention n or a sequence, only independence is kept. It passes to n - 1."""
        if not self.blocks:
            yield relate(self.n, ">=", TWO)
        for assumption in given:
            if self.is_independence(assumption):
                yield self._blocked(_with_lists(assumption))
            elif self.is_fixed(assumption):
                yield assumption

    def is_independence(self, node: Node) -> bool:
        listed = _with_lists(node)
        if not isinstance(listed, Apply) or listed.head != Name("independent"):
            return False
        runs = list(_lists(listed.arguments))
        return (
            set(listed.separators) == {","}
            and len(runs) == 1
            and runs[0][::2] == (slice(0, len(listed.arguments)), self.n)
        )

    def is_fixed(self, node: Node) -> bool:
        """Whether an assumption says the same whatever n is."""
        return not any(
            part == self.n or isinstance(part, Subscript | Dots | Big) or _is_sequence(part)
            for part in node.walk()
        )

    def _gain(self, node: Node) -> Node:
        if self.n not in node.walk():
            return ZERO
        match node:
            case Add(terms):
                return add(map(self._gain, terms))
            case Neg(operand):
                return negate(self._gain(operand))
            case Mul(factors) if sum(self.n in factor.walk() for factor in factors) == 1:
                return multiply(self._gain(f) if self.n in f.walk() else f for f in factors)
            case Big("sum", body, Relation((index, Number("0" | "1" | "2")), ("=",)), end):
                if end == self.n and self.n not in body.walk() and not _has_big(body):
                    return body.substitute({index: self.n})
        if _has_big(node):
            raise Unreadable("a sum does not grow by its last term alone")
        return subtract(node, node.substitute({self.n: self.before}))

    def _blocked(self, node: Node) -> Node:
        node = node.map(self._blocked)
        if not isinstance(node, Apply) or not (
            measure_name(node) or node.head == Name("independent")
        ):
            return node
        arguments, signs = list(node.arguments), ["", *node.separators]
        for place, letter, end in reversed(list(_lists(node.arguments))):
            if end not in (self.n, self.before) or set(signs[place][1:]) != {","}:
                raise Unreadable("a list ends neither at n nor just before")
            if letter not in self.blocks:
                self.blocks[letter] = next(self.letters)
            arguments[place] = [self.blocks[letter], Subscript(letter, end)][: 1 + (end == self.n)]
            signs[place] = [signs[place.start], ","][: 1 + (end == self.n)]
        return replace(node, arguments=tuple(arguments), separators=tuple(signs[1:]))


def _has_big(node: Node) -> bool:
    return any(isinstance(part, Big) for part in node.walk())


def _lists(items: Sequence[Node]) -> Iterator[tuple[slice, Node, Node]]:
    """Each run `X_1,...,X_k` or `X_k,...,X_1`, with its letter and its end k."""
    for dots, item in enumerate(items):
        before, after = items[dots - 1 : dots], items[dots + 1 : dots + 2]
        match (item, *before, *after):
            case (Dots(), Subscript(letter, first), Subscript(other, last)) if (
                letter == other and is_capital(letter)
            ):
                if first == TWO and items[dots - 2 : dots - 1] == (Subscript(letter, ONE),):
                    yield slice(dots - 2, dots + 2), letter, last
                elif ONE in (first, last):
                    yield slice(dots - 1, dots + 2), letter, last if first == ONE else first


def _is_sequence(node: Node) -> bool:
    if (
        not isinstance(node, Power)
        or isinstance(node.exponent, Number)
        or node.exponent == Name("*")
    ):
        return False
    start = node.base
    return is_capital(start) and (
        isinstance(start, Name) or (isinstance(start, Subscript) and start.index == ONE)
    )


def _with_lists(node: Node) -> Node:
    """`X^k`, `X_1^k` and `(X_1,...,X_k)` among the arguments of a measure, written out as lists."""
    node = node.map(_with_lists)
    if not isinstance(node, Apply) or not (measure_name(node) or node.head == Name("independent")):
        return node
    arguments: list[Node] = []
    signs: list[str] = []
    for sign, argument in zip(("", *node.separators), node.arguments, strict=True):
        parts = (
            argument.items if isinstance(argument, Items) and measure_name(node) else (argument,)
        )
        if isinstance(argument, Power) and _is_sequence(argument):
            letter = argument.base.base if isinstance(argument.base, Subscript) else argument.base
            parts = (Subscript(letter, ONE), Dots(), Subscript(letter, argument.exponent))
        arguments += parts
        signs += [sign, *[","] * (len(parts) - 1)]
    for place, letter, end in reversed(list(_lists(tuple(arguments)))):
        if set(signs[place][1:]) == {","}:
            arguments[place] = [Subscript(letter, ONE), Dots(), Subscript(letter, end)]
            signs[place] = [signs[place.start], ",", ","]
    return replace(node, arguments=tuple(arguments), separators=tuple(signs[1:]))
