"""Claims with no unknowns, decided by exact evaluation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from exactropy.errors import ExactropyError
from exactropy.exact.arithmetic import COMPARISONS, CONSTANTS, Arithmetic
from exactropy.exact.base import Base
from exactropy.exact.functions import ELEMENTARY
from exactropy.exact.value import Value
from exactropy.proving.sums.counterexample import sides_apart, sides_evaluated
from exactropy.syntax.derivation import Derivation, Phrase
from exactropy.syntax.tree import Name, Node, Relation

_EXACTLY = Phrase(
    "Both sides are numbers, and are compared exactly.", "两边都是常数，精确比较如下。"
)


@dataclass(frozen=True)
class Evaluation:
    """Both sides of a claim. Where it is false, this is its counterexample."""

    claim: Relation
    left: Value
    right: Value
    holds: bool

    def describe(self) -> Phrase:
        return sides_apart(self.left, self.right)

    def derivation(self) -> Derivation:
        return Derivation((_EXACTLY, *sides_evaluated(self.claim, self.left, self.right)))

    def to_dict(self) -> dict[str, Any]:
        return {"values": {}, "left": self.left.to_dict(), "right": self.right.to_dict()}


def evaluate(claim: Relation, base: Node) -> Evaluation | None:
    """None if the claim has unknowns, is undefined or cannot be decided."""
    names = {node.text for node in claim.walk() if isinstance(node, Name)}
    if not names <= {*CONSTANTS, *ELEMENTARY}:
        return None
    try:
        arithmetic = Arithmetic(Base(Arithmetic().read(base)))
        left, right = map(arithmetic.read, claim.operands)
        return Evaluation(claim, left, right, bool(COMPARISONS[claim.signs[0]](left, right)))
    except ExactropyError:
        return None
