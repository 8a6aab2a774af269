"""What the text and LaTeX printers share: where brackets are needed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import IntEnum

from exactropy.syntax import tree
from exactropy.syntax.tree import Node

_LOOSENESS = {"|": 0, ";": 0, ":": 0, "||": 0, "<=>": 1, "=>": 1, "or": 2, "and": 3}


class Level(IntEnum):
    """How tightly a printed node holds together."""

    RELATION = 0
    SUM = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


class Printer(ABC):
    def __call__(self, node: Node) -> str:
        printed: str = getattr(self, type(node).__name__.lower())(node)
        return printed

    def level(self, node: Node) -> Level:
        match node:
            case tree.Relation() | tree.Range() | tree.Quantity() | tree.Items(brackets=""):
                return Level.RELATION
            case tree.Add() | tree.Neg():
                return Level.SUM
            case tree.Mul() | tree.Div() | tree.Big() | tree.Integral() | tree.Derivative():
                return Level.PRODUCT
            case tree.Power() | tree.Apply(tree.Name("factorial")):
                return Level.POWER
        return Level.ATOM

    def at_least(self, level: Level, node: Node) -> str:
        return self(node) if self.level(node) >= level else self.bracket(self(node))

    def signed_terms(self, node: tree.Add) -> list[str]:
        """The terms of a sum, each but the first with its sign: where a line may break."""
        first, *rest = node.terms
        return [self.at_least(Level.SUM, first)] + [
            f"- {self.at_least(Level.PRODUCT, term.operand)}"
            if isinstance(term, tree.Neg)
            else f"+ {self.at_least(Level.PRODUCT, term)}"
            for term in rest
        ]

    def add(self, node: tree.Add) -> str:
        return " ".join(self.signed_terms(node))

    def neg(self, node: tree.Neg) -> str:
        return "-" + self.at_least(Level.PRODUCT, node.operand)

    def prime(self, node: tree.Prime) -> str:
        return self.at_least(Level.ATOM, node.base) + "'" * node.order

    def relation(self, node: tree.Relation) -> str:
        own = _LOOSENESS.get(node.signs[0], 4)
        first, *rest = (
            self.bracket(self(part))
            if isinstance(part, tree.Relation) and _LOOSENESS.get(part.signs[0], 4) <= own
            else self(part)
            for part in node.operands
        )
        return first + "".join(
            f" {self.sign(sign)} {part}" for sign, part in zip(node.signs, rest, strict=True)
        )

    def arguments(self, node: tree.Apply) -> str:
        first, *rest = map(self, node.arguments)
        return first + "".join(
            self.separator(sign) + part for sign, part in zip(node.separators, rest, strict=True)
        )

    def unit(self, node: tree.Quantity) -> str:
        return node.unit.removesuffix("s") if node.value == tree.Number("1") else node.unit

    def listed(self, nodes: Iterable[Node]) -> str:
        return ", ".join(map(self, nodes))

    @abstractmethod
    def bracket(self, printed: str) -> str: ...

    @abstractmethod
    def sign(self, sign: str) -> str: ...

    @abstractmethod
    def separator(self, sign: str) -> str: ...


def reaches_right(node: Node) -> bool:
    """Whether `node` ends in an operator that would take in a factor written after it."""
    while isinstance(node, tree.Mul) and node.factors:
        node = node.factors[-1]
    return isinstance(node, tree.Big | tree.Derivative)
