"""Handing one question to the judges that can answer it."""

from __future__ import annotations

from dataclasses import replace

from exactropy.checking.context.facts import Definition, Fact, Hypothesis, Optimum
from exactropy.checking.context.symbols import (
    is_average,
    is_built_in,
    is_closed,
    measure_of,
    stem,
    stems,
)
from exactropy.checking.judges.calculus import derivatives_in, differentiated
from exactropy.checking.judges.concrete import evaluate
from exactropy.checking.judges.decimals import is_decimal
from exactropy.checking.judges.general import prove
from exactropy.checking.judges.question import Outcome, Question
from exactropy.checking.judges.ranges import natural_range
from exactropy.errors import ExactropyError
from exactropy.exact.functions import ELEMENTARY
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Apply, Big, Integral, Name, Node, Relation


def decide(question: Question) -> Outcome:
    """A step that is no identity may still hold at the optimum that the text is solving for."""
    outcome = Outcome("unknown", "") if question.sign == "∝" else _decide_as_written(question)
    if outcome.status == "proved" or (outcome.is_decided and not outcome.is_general):
        return outcome
    at_optima = (_at(optimum, question) for optimum in optima(question))
    found = next((found for found in at_optima if found.is_decided), outcome)
    is_false_anyway = found.status == outcome.status == "refuted" and measure_of(question.left)
    return (
        replace(outcome, is_at_optimum=True).using(found.used)
        if is_false_anyway and found.is_general
        else found
    )


def optima(question: Question) -> list[Optimum]:
    """The problems whose unknowns a step is about, the latest first. A slope is an identity."""
    if derivatives_in(question.claim):
        return []
    names = stems(question.claim).union(
        *(fact.mentions for fact in question.setting.definitions.values())
    )
    found = (fact for fact in reversed(question.setting.facts) if isinstance(fact, Optimum))
    return [optimum for optimum in found if optimum.subjects & names]


def _at(optimum: Optimum, question: Question) -> Outcome:
    from exactropy.checking.judges.maximum import at_maximum

    outcome = at_maximum(question, optimum)
    if outcome.is_decided or not optimum.lagrangian or question.sign not in ("=", "∝"):
        return outcome
    from exactropy.checking.judges.stationary import at_optimum

    return at_optimum(question, optimum)


def _decide_as_written(question: Question) -> Outcome:
    expansion = question.expansion(numbers=False, families=True)
    try:
        expanded = question.expanded(expansion)
        if derivatives_in(expanded.claim):
            return _with_slopes(expanded).using(expansion.used)
    except ExactropyError as error:
        return Outcome("unknown", error.cause)
    return _plainly(question)


def _with_slopes(question: Question) -> Outcome:
    """Letters that are varied lose their definitions, which have been put in everywhere else."""
    varied = {v for slope in derivatives_in(question.claim) for v in slope.variables}
    taken = differentiated(question)
    general = taken.under(question.setting.without(lambda fact: _fixes(fact, varied)))
    outcome = _plainly(general)
    if outcome.status != "proved" and general.setting != question.setting:
        particular = _plainly(taken)
        return particular if particular.is_decided else outcome
    return outcome


def _fixes(fact: Fact, varied: set[Node]) -> bool:
    return isinstance(fact, Definition) and fact.is_data and stem(fact.head) in map(stem, varied)


def _plainly(question: Question) -> Outcome:
    question, given = _with_stated_values(question)
    has_data = bool(question.setting.data)
    claim = question.expansion()(question.claim)
    first = (
        [evaluate]
        if has_data or is_closed(claim) or _has_limits(claim) or _has_built_ins(claim)
        else []
    )
    concrete = next((judge(question) for judge in first), None)
    if concrete and (concrete.is_decided or is_closed(claim)):
        return concrete.using(given)
    outcome = _generally(question)
    if concrete and not outcome.is_decided and any(map(is_decimal, question.claim.children())):
        return concrete
    return outcome.using(given)


def _generally(question: Question) -> Outcome:
    """Where the text gives a letter no range, the customary one is assumed, and named."""
    ranged = {name for fact in question.setting.hypotheses for name in fact.subjects}
    free = stems(question.expansion()(question.claim), "quantity") - ranged
    names = {
        part
        for part in question.expansion()(question.claim).walk()
        if isinstance(part, Name) and part.text in free
    }
    usual = [found for name in sorted(names, key=to_text) if (found := natural_range(name))]
    outcome = prove(question)
    if outcome.status == "proved" or not usual:
        return outcome
    return replace(prove(question, usual), provisos=tuple(map(to_text, usual)))


def _has_limits(claim: Node) -> bool:
    """Whether it has a definite integral, a series or a limit, which the evaluator can work out."""
    return any(
        (isinstance(part, Integral) and part.upper)
        or (isinstance(part, Big) and (part.above or part.operator == "lim"))
        for part in claim.walk()
    ) and not stems(claim, "distribution", "variable")


def _has_built_ins(claim: Node) -> bool:
    heads = (part.head for part in claim.walk() if isinstance(part, Apply) and not measure_of(part))
    return any(is_built_in(head) and stem(head) not in (*ELEMENTARY, "lg") for head in heads)


def _with_stated_values(question: Question) -> tuple[Question, list[Fact]]:
    """Put in the values that the text gave for measures whose distributions it does not give."""
    lawful = {name for law in question.setting.data for name in law.subjects}
    values: dict[Node, Hypothesis] = {}
    for fact in question.setting.hypotheses:
        match fact.statement:
            case Relation((quantity, value), ("=" | "≈",)) if measure_of(quantity) or is_average(
                quantity
            ):
                is_restated = fact.is_result and {quantity, value} == {
                    question.left,
                    question.right,
                }
                if not (
                    stems(value, "variable", "distribution")
                    or stems(quantity, "variable", "distribution") <= lawful
                    or is_restated
                ):
                    values[quantity] = fact
    used = [fact for quantity, fact in values.items() if quantity in question.claim.walk()]
    changes = {q: list(fact.statement.children())[1] for q, fact in values.items() if fact in used}
    filled = question.about(question.left.substitute(changes), question.right.substitute(changes))
    is_complete = not stems(filled.claim, "variable", "distribution")
    return (filled, list(used)) if used and is_complete else (question, [])
