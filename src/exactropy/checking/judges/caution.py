"""Whether a step that came out false is the author's error, or the checker's incomplete reading.

A false alarm costs more than a missed error. So a refutation stands only if no condition that
went unread could save the step, or if the step is a sign or a direction away from a theorem.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from exactropy.checking.context.facts import (
    Definition,
    Doubt,
    Fact,
    Hypothesis,
    Masses,
    NamedLaw,
    Standing,
)
from exactropy.checking.context.symbols import (
    DEPENDENCES,
    is_closed,
    is_elementary,
    is_number,
    measure_of,
    stem,
    stems,
)
from exactropy.checking.judges.calculus import derivatives_in
from exactropy.checking.judges.deciding import optima
from exactropy.checking.judges.question import Outcome, Question
from exactropy.checking.judges.repairs import Repair, missing_assumption, repair
from exactropy.checking.verdicts import Verdict
from exactropy.syntax.build import ZERO
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Big, Integral, Node, Relation


class Reservation(NamedTuple):
    verdict: Verdict
    reason: str


@dataclass(frozen=True)
class Refutation:
    """A false step, with what the text around it leaves in doubt.

    It `is_universal` if the prose says that it always holds, and `is_rewriting` if it goes on
    from another step of a chain. `near` are the doubts of its own clause.
    """

    question: Question
    outcome: Outcome
    doubts: Sequence[Doubt]
    near: Sequence[Doubt]
    is_universal: bool
    is_rewriting: bool

    @cached_property
    def repair(self) -> Repair | None:
        return repair(self.question)

    @cached_property
    def assumption(self) -> Node | None:
        return missing_assumption(self.question) if self.outcome.is_general else None

    def reservation(self) -> Reservation | None:
        """Why the refutation should not be reported as one; None if it should."""
        if carried := [fact for fact in self.outcome.used if fact.standing > Standing.CURRENT]:
            return Reservation("suspect", f"at odds with {carried[-1]}, if that still applies")
        return self._of_general() if self.outcome.is_general else self._of_particular()

    def _of_particular(self) -> Reservation | None:
        if strangers := self._strangers():
            return None if self.repair else _undefined(strangers)
        for fact in self.outcome.used:
            for doubt in self.doubts:
                if _may_replace(doubt, fact):
                    return Reservation(
                        "suspect", f"false for {fact}, unless {doubt} brings other numbers"
                    )
        if all(map(is_number, self.question.claim.children())):
            return Reservation(
                "unknown", "two different numbers are equated, perhaps in different units"
            )
        return None

    def _of_general(self) -> Reservation | None:
        if self._is_particular() and not self._is_plain_slip():
            return self._of_special_case()
        if self._is_plain_slip():
            return None
        problems = [optimum for optimum in optima(self.question) if optimum.lagrangian]
        if problems and not set(problems) & set(self.outcome.used):
            return Reservation("unknown", "false in general, and not decided at the optimum")
        if self._has_data():
            return Reservation(
                "unknown", "false in general, and not worked out for the text's own numbers"
            )
        if (strangers := self._strangers()) and not self.repair:
            return _undefined(strangers)
        if (
            self.assumption is not None
            and is_elementary(self.question.claim)
            and self._objects(self.question.claim)
        ):
            return Reservation("definition", "a hypothesis about the distribution")
        blocking = list(self.near)
        if self.assumption is not None:
            is_range = not stems(self.assumption, "variable")
            if is_range and not self.is_universal:
                return Reservation(
                    "suspect",
                    f"true only if {to_text(self.assumption)}, which the text does not say",
                )
            blocking += (doubt for doubt in self.doubts if doubt.topic == "dependence")
        elif not self.repair:
            if self._may_be_an_equation():
                return Reservation("unknown", "not an identity; it may be an equation to solve")
            blocking += (doubt for doubt in self.doubts if doubt.topic != "numbers")
            if ended := [fact for fact in self.outcome.used if fact.is_inherited]:
                return Reservation("suspect", f"at odds with {ended[-1]}, if that still applies")
        return self._unless(blocking)

    def _of_special_case(self) -> Reservation | None:
        """`H(X) = 1` or `H(X) = H(Y)` is usually about an example."""
        unknown = Reservation("unknown", "this is about a particular case, which could not be read")
        left, right = self._sides
        is_comparison = bool(self._objects(left) and self._objects(right)) or ZERO in (left, right)
        if (
            self._has_data()
            or not is_comparison
            or self._strangers()
            or is_elementary(self.question.claim)
        ):
            return unknown
        if self.is_universal:
            return self._unless(self.near)
        is_modelled = any(_is_dependence(fact) for fact in self.question.setting.hypotheses)
        blocking = [d for d in self.doubts if d.topic == "dependence" or not is_modelled]
        return (
            unknown
            if blocking
            or self.near
            or (self.is_rewriting and not is_modelled and ZERO in (left, right))
            else None
        )

    def _unless(self, blocking: Sequence[Doubt]) -> Reservation | None:
        if not blocking:
            return None
        return Reservation(
            "suspect",
            f"false in general, unless {blocking[-1]} gives a condition that was not read",
        )

    @cached_property
    def _sides(self) -> tuple[Node, ...]:
        return tuple(self.question.expanded(self.question.expansion()).claim.children())

    @staticmethod
    def _objects(node: Node) -> frozenset[str]:
        return stems(node, "variable", "distribution")

    def _is_particular(self) -> bool:
        left, right = self._sides
        if self.outcome.reason == "false at the optimum" or derivatives_in(self.question.claim):
            return False
        if self.question.sign != "=" and ZERO in (left, right):
            return False
        is_lopsided = bool(self._objects(left)) != bool(self._objects(right))
        return is_lopsided or (
            self.question.sign == "=" and bool(measure_of(left) and measure_of(right))
        )

    def _is_plain_slip(self) -> bool:
        """No hypothesis makes a quantity its own negative, or a reason to weaken = to ≤."""
        left, right = self._sides
        is_special = (
            self._is_particular()
            and self.question.sign == "="
            and not (self.is_rewriting and (is_closed(left) or is_closed(right)))
        )
        if is_special or not self.repair:
            return False
        if self.repair.change == "direction":
            return (
                not self.near
                and not is_elementary(self.question.claim)
                and not any(d.topic == "continuous" for d in self.doubts)
            )
        return (
            self.repair.change == "sign"
            and not is_elementary(Relation((left, right), ("=",)))
            and ZERO not in (left, right)
        ) or self.repair.change == "number"

    def _has_data(self) -> bool:
        names = self._objects(Relation(self._sides, ("=",)))
        lists = [
            fact
            for fact in self.question.setting.data
            if not isinstance(fact, Definition)
            or not is_closed(fact.body)
            or "(" in to_text(fact.body)[:1]
        ]
        return any(
            fact.subjects & names or (fact.subjects & stems(self.question.claim)) for fact in lists
        )

    def _strangers(self) -> list[str]:
        """The letters that one side has and the other lacks, and that the text never introduced."""
        free = [_amounts(side) for side in self._sides]
        for i, side in enumerate(self._sides):
            if derivatives_in(side) or any(isinstance(part, Integral) for part in side.walk()):
                free[1 - i] |= free[i]
        facts = self.question.setting.facts
        known = {
            name
            for fact in facts
            if not getattr(fact, "is_result", False)
            for name in fact.mentions | fact.subjects
        }
        functions = stems(Relation(self._sides, ("=",)), "function")
        return sorted(((free[0] ^ free[1]) | functions) - known)

    def _may_be_an_equation(self) -> bool:
        is_defined = any(isinstance(fact, Definition) for fact in self.outcome.used)
        is_real = not self._objects(Relation(self._sides, ("=",))) and not derivatives_in(
            self.question.claim
        )
        is_ranged = self.question.sign != "=" and any(
            isinstance(f, Hypothesis) for f in self.outcome.used
        )
        has_closed_side = self.question.sign == "=" and any(map(is_closed, self._sides))
        return is_real and (
            has_closed_side
            or not (self.is_universal or self.is_rewriting or is_defined or is_ranged)
        )


def _amounts(side: Node) -> set[str]:
    """The letters for numbers in `side`, apart from those that only end a sum."""

    def endless(node: Node) -> Node:
        return (
            Big(node.operator, endless(node.body), node.below)
            if isinstance(node, Big)
            else node.map(endless)
        )

    return set(stems(endless(side), "quantity"))


def _undefined(names: Sequence[str]) -> Reservation:
    return Reservation(
        "unknown",
        f"the text does not say what {', '.join(names)} {'is' if len(names) == 1 else 'are'}",
    )


def _is_dependence(fact: Hypothesis) -> bool:
    statement = fact.statement
    is_arrow = isinstance(statement, Relation) and bool({"->", "⊥"} & set(statement.signs))
    return is_arrow or stem(next(statement.children(), statement)) in DEPENDENCES


def _may_replace(doubt: Doubt, fact: Fact) -> bool:
    """Whether an unread condition may have moved the text on from the numbers of `fact`."""
    is_law = isinstance(fact, Masses | NamedLaw)
    if (
        doubt.serial < fact.serial
        or doubt.place == fact.place
        or not (is_law or (isinstance(fact, Definition) and fact.is_data))
    ):
        return False
    if doubt.topic == "condition":
        return bool(doubt.names & fact.subjects) or (
            not doubt.names and (is_law or fact.is_inherited)
        )
    return doubt.topic == "numbers" and fact.is_inherited
