"""Whether a step that came out false is the author's error, or the checker's incomplete reading.

A false alarm costs more than a missed error. So a refutation stands only if no condition that
went unread could save the step, or if the step is a sign or a direction away from a theorem.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from exactropy.caching import cached_property
from exactropy.checking.context.facts import Definition, Doubt, Fact, Hypothesis, Standing
from exactropy.checking.context.symbols import (
    is_average,
    is_capital,
    is_closed,
    is_dependence,
    is_elementary,
    is_index,
    is_mass_function,
    is_name,
    is_number,
    letters,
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
from exactropy.syntax.tree import Apply, Big, Integral, Name, Node, Power, Relation, Subscript

_OF_MATRICES = frozenset({"det", "tr", "Tr", "trace", "diag", "norm", "Sigma"})
_ITERATES = ("theta", "w", "mu", "phi", "q")
_TRANSPOSES = (Name("T"), Name("⊤"), Name("top"))


class Reservation(NamedTuple):
    verdict: Verdict
    reason: str


_ABOUT_AN_EXAMPLE = Reservation("unknown", "this is about a particular case, which was not read")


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

    def reservation(self) -> Reservation | None:
        """Why the refutation should not be reported as one; None if it should."""
        if carried := [fact for fact in self.outcome.used if fact.standing > Standing.CURRENT]:
            return _at_odds_with(carried[-1])
        if _has_matrices(self._claim) and not is_closed(self._claim):
            return Reservation(
                "unknown", "false for numbers, but the letters may be matrices or iterates"
            )
        if self.outcome.is_general and any(map(_counts_its_terms, self._claim.walk())):
            return Reservation("unknown", "the text does not say how many terms a sum has")
        if self.outcome.is_symbolic and is_elementary(self._claim) and not self._has_data:
            return self._of_general_statement()
        if self.outcome.is_general and _has_whole_and_parts(self._claim):
            return Reservation("unknown", "a variable may be made up of those with its letter")
        if not self.outcome.is_general:
            return self._of_the_texts_numbers()
        if self.is_plain_slip:
            return None
        return self._of_special_case() if self._is_special else self._of_general_statement()

    @cached_property
    def repair(self) -> Repair | None:
        return None if self._is_special and self.is_determined else repair(self.question)

    @cached_property
    def assumption(self) -> Node | None:
        return (
            missing_assumption(self.question)
            if self.outcome.is_general and not self.is_determined
            else None
        )

    @cached_property
    def is_plain_slip(self) -> bool:
        """No hypothesis makes a quantity its own negative, or is a reason to write ≥ for ≤."""
        is_worked_out = self.is_rewriting and not all(map(_objects, self._sides))
        if self._is_special and self.question.sign == "=" and not is_worked_out:
            return False
        if is_elementary(self._claim) or not self.repair:
            return False
        if self.repair.change == "direction":
            # The reverse was proved whatever a function is, so it needs no formula.
            strangers = set(self._strangers) - stems(self._claim, "function")
            return not (self.near or strangers or self._doubts("continuous"))
        if self.question.sign != "=" and self._strangers:
            return False
        return self.repair.change == "number" or (
            self.repair.change == "sign" and ZERO not in self._sides
        )

    def _of_the_texts_numbers(self) -> Reservation | None:
        if self._strangers and not self._is_mended:
            return _undefined(self._strangers)
        for fact in (fact for fact in self.outcome.used if fact in self.question.setting.data):
            if doubt := next((d for d in self.doubts if _may_replace(d, fact, self._claim)), None):
                return Reservation(
                    "suspect", f"false for {fact}, unless {doubt} brings other numbers"
                )
        if self.outcome.is_symbolic and not self._has_data and not self.repair:
            return self._of_inherited()
        if all(map(is_number, self.question.claim.children())):
            return Reservation("unknown", "two different numbers, perhaps in different units")
        return None

    def _of_special_case(self) -> Reservation | None:
        """`H(X) = 1` or `H(X) = H(Y)` is usually about an example, unless the text sets it up."""
        if self._has_data or self._strangers or is_elementary(self._claim) or self.near:
            return _ABOUT_AN_EXAMPLE
        if self.is_determined:
            return None
        if not (all(map(_objects, self._sides)) or ZERO in self._sides):
            return _ABOUT_AN_EXAMPLE
        is_modelled = any(_is_structural(fact.statement) for fact in self._hypotheses) or any(
            fact.is_random for fact in self.question.setting.definitions.values()
        )
        if is_modelled or self.is_universal:
            return _unless(self._doubts("dependence") if is_modelled else [])
        return _ABOUT_AN_EXAMPLE if self.doubts or ZERO in self._sides else None

    def _of_general_statement(self) -> Reservation | None:
        problems = {optimum for optimum in optima(self.question) if optimum.lagrangian}
        if problems and problems.isdisjoint(self.outcome.used):
            return Reservation("unknown", "false in general, and not decided at the optimum")
        if self._has_data:
            return Reservation(
                "unknown", "false in general, and not worked out for the text's numbers"
            )
        if self._strangers and not self._is_mended:
            return _undefined(self._strangers)
        if self.repair and self.repair.change == "relation" and not self.is_universal:
            return Reservation("suspect", "the two sides can be equal")
        if self.outcome.is_at_optimum or derivatives_in(self._claim):
            return None if self.repair else self._of_inherited()
        left, right = (stems(side, "distribution") for side in self._sides)
        if left and right and left != right and not self.repair:
            return _undefined(sorted(left ^ right))
        if self.assumption is not None:
            return self._of_missing(self.assumption)
        return _unless(self.near) or (None if self.repair else self._of_unmended())

    def _of_missing(self, assumption: Node) -> Reservation | None:
        if not stems(assumption, "variable"):
            words = f"true only if {to_text(assumption)}, which the text does not say"
            return _unless(self.near) if self.is_universal else Reservation("suspect", words)
        if is_elementary(self._claim):
            return Reservation("definition", "a hypothesis about the distribution")
        return _unless([*self._doubts("dependence"), *self.near])

    def _of_unmended(self) -> Reservation | None:
        """With no repair in sight, the step may rest on something that was said and not read."""
        if self._may_be_an_equation:
            return Reservation("unknown", "not an identity; it may be an equation to solve")
        if reservation := self._of_inherited():
            return reservation
        is_grounded = self.is_rewriting or self.is_universal or not self._has_loose_letters
        if not is_grounded:
            return Reservation("suspect", "false in general, but it may rest on more than was read")
        if _objects(self._claim):
            return _unless(self._doubts("dependence", "case", "condition"))
        return _unless([d for d in self._doubts("condition") if d.names & stems(self._claim)])

    def _of_inherited(self) -> Reservation | None:
        inherited = [fact for fact in self.outcome.used if fact.is_inherited]
        return _at_odds_with(inherited[-1]) if inherited else None

    def _doubts(self, *topics: str) -> list[Doubt]:
        return [doubt for doubt in self.doubts if doubt.topic in topics]

    @cached_property
    def _claim(self) -> Node:
        return self.question.expanded(self.question.expansion()).claim

    @cached_property
    def _sides(self) -> tuple[Node, ...]:
        return tuple(self._claim.children())

    @cached_property
    def _hypotheses(self) -> list[Hypothesis]:
        return [fact for fact in self.question.setting.hypotheses if not fact.is_result]

    @cached_property
    def _is_special(self) -> bool:
        """Whether it has the look of a fact about one distribution."""
        if self.outcome.is_at_optimum or derivatives_in(self._claim):
            return False
        if self.question.sign != "=" and ZERO in self._sides:
            return False
        left, right = map(_objects, self._sides)
        return bool(left) != bool(right) or (
            self.question.sign == "="
            and all(measure_of(side) or is_average(side) for side in self._sides)
        )

    @property
    def is_determined(self) -> bool:
        """Whether the text gave values for measures of its variables, as an exercise does."""
        given = [
            f.statement for f in self._hypotheses if any(map(measure_of, f.statement.children()))
        ]
        is_covered = _objects(self._claim) <= frozenset().union(*map(_objects, given))
        return len(given) > 1 and is_covered and not self._doubts("dependence", "condition")

    @property
    def _is_mended(self) -> bool:
        """Whether a repair shows the step to be an identity in the very letters that it has."""
        change = self.repair.change if self.repair else None
        is_identity = self.question.sign == "=" or change == "order"
        return is_identity and change in ("sign", "order", "factor")

    @property
    def _has_data(self) -> bool:
        names = stems(self._claim).union(
            letters(self._claim), *(f.mentions for f in self.outcome.used)
        )
        facts = (fact for fact in self.question.setting.data if fact.subjects & names)
        return any(not isinstance(fact, Definition) or fact.is_object for fact in facts)

    @cached_property
    def _strangers(self) -> list[str]:
        """Functions with no formula, and letters on one side only that the text never gave."""
        free = [_amounts(side) for side in self._sides]
        for i, side in enumerate(self._sides):
            if derivatives_in(side) or any(
                isinstance(part, Integral) and part.upper for part in side.walk()
            ):
                free[1 - i] |= free[i]
        facts = [
            f for f in self.question.setting.facts if f not in self.question.setting.hypotheses
        ]
        described = {name for fact in self._hypotheses for name in fact.subjects}
        known = described.union(*(fact.mentions | fact.subjects for fact in facts))
        solved = {name for optimum in optima(self.question) for name in optimum.mentions}
        return sorted(
            (free[0] ^ free[1]) - known | stems(self._claim, "function") - described - solved
        )

    @property
    def _has_loose_letters(self) -> bool:
        """Whether it has numbers or families whose range the text never gave."""
        ranged = {
            name
            for fact in self._hypotheses
            if is_elementary(fact.statement)
            for name in fact.subjects
        }
        functions = (fact for fact in self.outcome.used if isinstance(fact, Definition))
        ranged |= {stem(name) for fact in functions for name in fact.parameters}
        parts = self._claim.walk()
        families = {
            stem(p) for p in parts if isinstance(p, Subscript) and is_index(p.index)
        } & _amounts(self._claim)
        return bool(families or _amounts(self._claim) - ranged)

    @property
    def _may_be_an_equation(self) -> bool:
        if _objects(self._claim):
            return False
        has_sums = any(isinstance(part, Big) for part in self._claim.walk())
        if (self.question.sign == "=" or has_sums) and any(map(is_closed, self._sides)):
            return True
        if (
            any(map(is_name, self._sides))
            and not self.is_universal
            and self.question.sign == "="
            and not self.is_rewriting
        ):
            return True
        left, right = map(_amounts, self._sides)
        is_rule = self.question.sign != "=" or (
            left == right and len(left) > 1 and not is_elementary(self._claim)
        )
        kinds = Definition | Hypothesis if is_rule else Definition
        is_explained = any(isinstance(fact, kinds) for fact in self.outcome.used)
        return not (self.is_universal or self.is_rewriting or is_explained)


def _objects(node: Node) -> frozenset[str]:
    return stems(node, "variable", "distribution")


def _is_structural(statement: Node) -> bool:
    """Whether it states an independence, a Markov chain, or that one variable fixes another."""
    match statement:
        case Relation((Apply(Name("H"), _, separators), value), ("=",)):
            return "|" in separators and value == ZERO
    return is_dependence(statement)


def _amounts(side: Node) -> set[str]:
    """The letters for numbers in `side`, apart from those that only end a sum."""

    def endless(node: Node) -> Node:
        if isinstance(node, Big):
            return Big(node.operator, endless(node.body), node.below)
        return node.map(endless)

    return set(stems(endless(side), "quantity"))


def _counts_its_terms(node: Node) -> bool:
    """Whether it is a sum with no upper end, of terms that show no index."""
    if not isinstance(node, Big) or node.above or isinstance(node.below, Relation):
        return False
    return not any(
        isinstance(p, Subscript | Apply) or is_mass_function(p) for p in node.body.walk()
    )


def _has_whole_and_parts(claim: Node) -> bool:
    """Whether it measures both `X` and some `X_i`."""
    arguments = {name for part in claim.walk() if measure_of(part) for name in part.children()}
    return any(
        isinstance(name, Subscript)
        and name.base in arguments
        and is_capital(name)
        and not is_closed(name.index)
        for name in arguments
    )


def _has_matrices(claim: Node) -> bool:
    """Whether it has a transpose, a determinant, or a superscript that counts iterations."""
    powers = [part for part in claim.walk() if isinstance(part, Power)]
    is_transposed = any(power.exponent in _TRANSPOSES for power in powers)
    is_iterated = any(
        stem(p.base) in _ITERATES and stems(p.exponent) & {"t", "old"} for p in powers
    )
    return is_transposed or is_iterated or bool(letters(claim) & _OF_MATRICES)


def _may_replace(doubt: Doubt, fact: Fact, claim: Node) -> bool:
    """Whether an unread condition may have moved the text on from the numbers of `fact`."""
    if doubt.clause <= max(fact.clause, fact.confirmed):
        return False
    if doubt.topic == "condition" and doubt.names:
        return bool(doubt.names & fact.subjects)
    if doubt.topic == "condition":
        return fact.is_inherited or not isinstance(fact, Definition)
    return doubt.topic == "numbers" and (fact.is_inherited or bool(doubt.names & letters(claim)))


def _unless(blocking: Iterable[Doubt]) -> Reservation | None:
    doubt = max(blocking, key=lambda found: found.serial, default=None)
    words = f"false in general, unless {doubt} gives a condition that was not read"
    return Reservation("suspect", words) if doubt else None


def _at_odds_with(fact: Fact) -> Reservation:
    return Reservation("suspect", f"at odds with {fact}, if that still applies")


def _undefined(names: Sequence[str]) -> Reservation:
    verb = "is" if len(names) == 1 else "are"
    return Reservation("unknown", f"the text does not say what {', '.join(names)} {verb}")
