"""Handing one question to the judges that can answer it."""

from __future__ import annotations

from dataclasses import replace

from exactropy.checking.context.expansion import substituted
from exactropy.checking.context.facts import (
    Definition,
    Fact,
    Hypothesis,
    Masses,
    Optimum,
    Values,
    head_of,
    parameters_of,
)
from exactropy.checking.context.symbols import (
    calls_a_solver,
    is_average,
    is_capital,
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
from exactropy.checking.judges.ranges import customary_ranges
from exactropy.errors import ExactropyError
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Add, Apply, Big, Integral, Items, Node, Relation, Subscript


def decide(question: Question) -> Outcome:
    """A step that is no identity may still hold at the optimum that the text is solving for."""
    outcome = _as_written(question)
    is_exact = not (outcome.is_general or outcome.is_symbolic or question.has_rounded_inputs)
    if outcome.status == "proved" or (outcome.is_decided and is_exact):
        return outcome
    for optimum in optima(question):
        found = _at(optimum, question)
        is_false_anyway = found.is_at_optimum and outcome.status == "refuted"
        if is_false_anyway and measure_of(question.left):
            return replace(outcome, is_at_optimum=True).using([optimum])
        if found.is_decided:
            return found
    return outcome


def optima(question: Question) -> list[Optimum]:
    """The problems whose unknowns a step is about, the latest first. A slope is an identity."""
    found = [fact for fact in reversed(question.setting.facts) if isinstance(fact, Optimum)]
    if not found or derivatives_in(question.claim):
        return []
    names = stems(question.claim) | stems(question.expansion()(question.claim))
    return [optimum for optimum in found if optimum.subjects & names]


def _at(optimum: Optimum, question: Question) -> Outcome:
    from exactropy.checking.judges.maximum import at_maximum

    outcome = at_maximum(question, optimum)
    is_formula = question.sign in ("=", "∝") and not is_decimal(question.right)
    if outcome.is_decided or not (optimum.lagrangian and is_formula):
        return outcome
    from exactropy.checking.judges.stationary import at_optimum

    outcomes = [at_optimum(case, optimum) for case in _by_outcome(question, optimum)]
    return next((found for found in outcomes if found.status != "proved"), outcomes[0])


def _by_outcome(question: Question, optimum: Optimum) -> list[Question]:
    """A formula for `p_i` or `p(x)`, for each of the unknowns `p_1`, `p_2`, ... in turn."""
    unknowns, indices = optimum.unknowns, parameters_of(question.left)
    if len(unknowns) == 1 or len(indices) != 1 or stem(head_of(question.left)) != stem(unknowns[0]):
        return [question]
    points = [
        list(unknown.children())[-1] for unknown in unknowns if isinstance(unknown, Subscript)
    ]
    if isinstance(question.left, Apply):
        listed = (fact.members for fact in question.setting.facts[::-1] if isinstance(fact, Values))
        points = list(
            next((members for members in listed if len(members) == len(unknowns)), points)
        )
    cases = zip(unknowns, points, strict=False)
    return [question.about(u, substituted(question.right, {indices[0]: x})) for u, x in cases] or [
        question
    ]


def _as_written(question: Question) -> Outcome:
    if question.sign == "∝":
        return Outcome("unknown", "proportionality is checked only at an optimum")
    if each := _one_by_one(question):
        outcomes = list(map(_as_written, each))
        return next((found for found in outcomes if found.status != "proved"), outcomes[0])
    expansion = question.expansion(numbers=False, families=True)
    try:
        expanded = question.expanded(expansion)
        if derivatives_in(expanded.claim):
            return _with_slopes(expanded).using(expansion.used)
        return _without_slopes(question)
    except ExactropyError as error:
        return Outcome("unknown", error.cause)


def _one_by_one(question: Question) -> list[Question]:
    """`H(X), H(Y) <= H(X,Y)` is said of each."""
    left, right = question.left, question.right
    if isinstance(left, Items) and not left.brackets and not isinstance(right, Items):
        return [question.about(item, right) for item in left.items]
    if isinstance(right, Items) and not right.brackets and question.sign not in "=≈":
        return [question.about(left, item) for item in right.items]
    return []


def _with_slopes(question: Question) -> Outcome:
    """A derivative is taken in general first, and then at any value that its variable has."""
    varied = {stem(name) for slope in derivatives_in(question.claim) for name in slope.variables}
    try:
        taken = differentiated(question)
    except ExactropyError:
        if not calls_a_solver(question.claim):
            raise
        return evaluate(question)
    fixed = [f for f in question.setting.data if isinstance(f, Definition) and f.subjects & varied]
    general = _without_slopes(taken.under(question.setting.without(fixed.__contains__)))
    is_at_a_point = fixed and (is_closed(question.right) or not general.is_decided)
    particular = _without_slopes(taken) if is_at_a_point else general
    return particular if particular.is_decided else general


def _without_slopes(question: Question) -> Outcome:
    question, given = _with_stated_values(question)
    claim = question.expansion(families=True)(question.claim)
    is_workable = (
        question.setting.data or is_closed(claim) or calls_a_solver(claim) or _has_lists(claim)
    )
    concrete = evaluate(question) if is_workable or _has_limits(claim) else None
    if concrete and (concrete.is_decided or is_closed(claim)):
        return concrete.using(given)
    general = _generally(question)
    is_numeric = any(map(is_decimal, question.claim.children()))
    return (
        concrete
        if concrete and (is_numeric or concrete.status == "tested") and not general.is_decided
        else general.using(given)
    )


def _generally(question: Question) -> Outcome:
    """Where the text gives a letter no range, the customary one is assumed, and named."""
    outcome = prove(question)
    usual = [] if outcome.status == "proved" else customary_ranges(question)
    return (
        replace(prove(question, usual), provisos=tuple(map(to_text, usual))) if usual else outcome
    )


def _has_lists(claim: Node) -> bool:
    measures = (part for part in claim.walk() if measure_of(part))
    has_masses = any(isinstance(item, Items | Add) for part in measures for item in part.children())
    return has_masses and not stems(claim, "variable", "distribution")


def _has_limits(claim: Node) -> bool:
    """Whether it has a definite integral, a series or a limit, and no unknown distribution."""
    return not stems(claim, "distribution", "variable") and any(
        (isinstance(part, Integral) and part.lower)
        or (isinstance(part, Big) and (part.above or part.operator not in ("sum", "prod")))
        for part in claim.walk()
    )


def _with_stated_values(question: Question) -> tuple[Question, list[Fact]]:
    """Put in the values that the text gave for measures, if that leaves nothing unknown."""
    described = {name for fact in question.setting.data for name in fact.subjects}
    laws = (law.variables for law in question.setting.laws if isinstance(law, Masses))
    variables = {name for names in laws for name in names}

    def is_open(node: Node) -> bool:
        """A law of `S` says nothing of `S_1`."""
        kin = (part for part in node.walk() if isinstance(part, Subscript) and is_capital(part))
        strays = {stem(part) for part in kin if part not in variables} & set(map(stem, variables))
        return bool(strays or stems(node, "variable", "distribution") - described)

    parts = set(question.claim.walk())
    values: dict[Node, Node] = {}
    used: dict[Node, Hypothesis] = {}
    for fact in question.setting.hypotheses:
        match fact.statement:
            case Relation((quantity, value), ("=" | "≈",)) if quantity in parts:
                is_restated = fact.is_result and {quantity, value} == {
                    question.left,
                    question.right,
                }
                is_measure = measure_of(quantity) or is_average(quantity)
                if is_measure and is_open(quantity) and not is_restated:
                    values[quantity], used[quantity] = value, fact
    filled = question.about(question.left.substitute(values), question.right.substitute(values))
    if not used or is_open(filled.claim):
        return question, []
    return filled, list(used.values())
