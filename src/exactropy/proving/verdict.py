"""What every prover answers: proved, refuted or unknown, with the reason and the evidence."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from exactropy.syntax.derivation import Derivation, Phrase
from exactropy.syntax.tree import Node

Status = Literal["proved", "refuted", "unknown"]

NO_METHOD = Phrase("no method applies: {0}", "没有适用的方法：{0}")
CONTRADICTORY = Phrase("the assumptions contradict each other", "假设相互矛盾")


class Certificate(Protocol):
    """A proof that can be saved and checked again."""

    def to_dict(self) -> dict[str, Any]:
        """The proof as data for JSON."""


class Counterexample(Protocol):
    """A concrete case that meets the assumptions and breaks the claim, evaluated exactly."""

    def describe(self) -> Phrase:
        """The case and the values of both sides, in one sentence."""

    def to_dict(self) -> dict[str, Any]:
        """The case as data for JSON."""


@dataclass(frozen=True)
class Verdict:
    """`reason` is a short clause. `used` holds those of the assumptions that a proof needs."""

    status: Status
    reason: Phrase
    used: tuple[Node, ...] = ()
    explain: Callable[[], Derivation] | None = field(default=None, repr=False, compare=False)
    certificate: Certificate | None = None
    counterexample: Counterexample | None = None

    def derivation(self) -> Derivation:
        """The proof or the counterexample in full; failing both, the reason."""
        return self.explain() if self.explain else Derivation((self.reason,))
