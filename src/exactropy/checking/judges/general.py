"""Judging a step as a statement about every distribution, with the prover."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from exactropy.checking.context.facts import Definition, Fact, Hypothesis
from exactropy.checking.context.symbols import ALPHABETS, is_closed, measure_of, stem, stems
from exactropy.checking.judges.decimals import is_decimal
from exactropy.checking.judges.question import Outcome, Question
from exactropy.errors import ExactropyError
from exactropy.proving.prover import decide
from exactropy.syntax.build import ZERO, negate
from exactropy.syntax.tree import Apply, Items, Log, Name, Node, Relation

_MOST_GIVEN = 24


def prove(question: Question, extra: Sequence[Node] = ()) -> Outcome:
    """The prover's verdict under the hypotheses of the text, and the `extra` ones."""
    expansion = question.expansion()
    try:
        claim = question.written_out(question.claim, expansion)
        given = _given(question, claim)
        assert isinstance(claim, Relation)
        outcome = _ask(question, claim, given, extra)
    except ExactropyError as error:
        return Outcome("unknown", error.cause)
    return outcome.using(expansion.used)


def _ask(
    question: Question, claim: Relation, given: dict[Node, Fact], extra: Sequence[Node]
) -> Outcome:
    ((left, sign, right),) = claim.links()
    if sign == "!=":
        return _unequal(_ask(question, replace(claim, signs=("=",)), given, extra))
    asked = replace(claim, signs=("=",)) if sign == "≈" else claim
    verdict = decide(asked, [*given, *extra], base=question.bases.unit, thorough=False)
    if verdict.status == "proved":
        return Outcome(
            "proved", str(verdict.reason), tuple(given[s] for s in verdict.used if s in given)
        )
    if verdict.status == "refuted" and verdict.counterexample and sign != "≈":
        if is_decimal(left) or is_decimal(right):
            return Outcome("unknown", "the text does not give enough to work this number out")
        witness = str(verdict.counterexample.describe())
        return Outcome(
            "refuted", "false in general", tuple(given.values()), witness=witness, is_general=True
        )
    if sign == "=" and not (is_closed(left) or is_closed(right)):
        return _by_sign(question, left, right, given, extra) or Outcome(
            "unknown", str(verdict.reason)
        )
    return Outcome("unknown", str(verdict.reason))


def _by_sign(
    question: Question, left: Node, right: Node, given: dict[Node, Fact], extra: Sequence[Node]
) -> Outcome | None:
    """If one side is minus the other, the step holds only where both vanish."""
    opposite = Relation((left, negate(right)), ("=",))
    if (
        decide(opposite, [*given, *extra], base=question.bases.unit, thorough=False).status
        != "proved"
    ):
        return None
    for side in (left, right):
        outcome = _ask(question, Relation((side, ZERO), ("=",)), given, extra)
        if outcome.status == "refuted":
            return replace(outcome, witness="each side is minus the other, and neither is always 0")
    return None


def _unequal(equality: Outcome) -> Outcome:
    """Between general formulas, "is not equal to" means "is not always equal to"."""
    if equality.status == "refuted":
        return Outcome(
            "proved", f"the two sides are not always equal: {equality.witness}", equality.used
        )
    if equality.status == "proved":
        return replace(
            equality,
            status="refuted",
            reason="the two sides are always equal",
            witness=equality.reason,
            is_general=True,
        )
    return equality


def _given(question: Question, claim: Node) -> dict[Node, Fact]:
    """The hypotheses, and the definitions that were not put in, that bear on `claim`."""
    facts: list[Hypothesis | Definition] = [*question.setting.hypotheses]
    facts += (f for f in question.setting.definitions.values() if not isinstance(f.body, Items))
    names, given = set(stems(claim)), dict[Node, Fact]()
    for _ in range(3):
        for fact in reversed(facts):
            if (
                fact not in given.values()
                and len(given) < _MOST_GIVEN
                and _bears_on(fact, claim, names)
            ):
                statement = _statement(question, fact)
                if statement != claim or not getattr(fact, "is_result", False):
                    given[statement] = fact
                    names |= stems(statement)
    return given


def _statement(question: Question, fact: Hypothesis | Definition) -> Node:
    if isinstance(fact, Hypothesis):
        return question.written_out(fact.statement, question.expansion())
    return Relation((fact.target, question.written_out(fact.body, question.expansion())), ("=",))


def _bears_on(fact: Hypothesis | Definition, claim: Node, names: set[str]) -> bool:
    if isinstance(fact, Definition):
        return stem(fact.head) in names and fact.head in _left_in(claim, fact)
    if _is_size(fact.statement):
        parts = list(claim.walk())
        return fact.subjects <= names or (
            bool(fact.subjects & names)
            and any(
                (isinstance(p, Log) and is_closed(p))
                or (is_closed(p) and p != ZERO and p in claim.children())
                for p in parts
            )
        )
    return bool(fact.subjects & names)


def _left_in(claim: Node, fact: Definition) -> set[Node]:
    """A function that was put in may share its letter with a measure that was not."""
    return (
        {fact.head}
        if not any(
            measure_of(p) and isinstance(p, Apply) and p.head == fact.head for p in claim.walk()
        )
        else set()
    )


def _is_size(statement: Node) -> bool:
    return any(
        part == Name("size") or stem(part) in ALPHABETS.values() for part in statement.walk()
    )
