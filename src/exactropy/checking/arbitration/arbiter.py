"""The one decision for each link: is it asserted, and if so, is it true?"""

from __future__ import annotations

from dataclasses import replace

from exactropy.checking.arbitration.claims import Claim, Trial
from exactropy.checking.arbitration.consequences import note_result, remember, varied_in
from exactropy.checking.arbitration.definitions import (
    as_solution,
    define,
    definition_or_claim,
    may_define,
)
from exactropy.checking.arbitration.filing import (
    file_structure,
    file_unreadable,
    is_range,
    stipulate,
    unasserted,
)
from exactropy.checking.arbitration.state import State
from exactropy.checking.arbitration.steps import Step
from exactropy.checking.context.facts import Definition, Hypothesis, Masses, Standing
from exactropy.checking.context.symbols import (
    is_average,
    is_closed,
    is_mass_function,
    is_name,
    is_number,
    letters,
    measure_of,
    stem,
    stems,
)
from exactropy.checking.context.targets import is_target
from exactropy.checking.judges.calculus import derivatives_in
from exactropy.checking.judges.decimals import COMPARISONS
from exactropy.checking.prose.stances import Stance
from exactropy.checking.verdicts import Finding
from exactropy.syntax.build import ZERO
from exactropy.syntax.tree import Apply, Big, Integral, Items, Log, Subscript

_ASSERTED = (Stance.CLAIMED, Stance.CITED, Stance.DEFINED)


def arbitrate(step: Step, state: State) -> Finding:
    link = step.link
    if step.stance == Stance.QUOTED:
        is_data = may_define(step) and isinstance(link.right.tree, Items)
        return (
            replace(define(step, step.left, step.right, state), verdict="definition")
            if is_data
            else unasserted(step)
        )
    if link.sign == "?" and not link.problem and not (is_name(step.left) or is_name(step.right)):
        return Finding(link, "unknown", "this relation is not one that can be checked")
    if link.sign not in (*COMPARISONS, ":=", "=:", "∝"):
        return file_structure(step, state)
    if step.stance == Stance.CONDITION:
        is_located = not link.problem and may_define(step)
        return (as_solution(step, state) if is_located else None) or unasserted(step)
    if step.stance != Stance.REQUIRED and may_define(step):
        return definition_or_claim(step, state)
    if link.problem:
        is_claimed = step.stance in (Stance.CLAIMED, Stance.DEFINED)
        return (
            Finding(link, "unknown", f"not read: {link.problem}")
            if is_claimed
            else file_unreadable(step, state)
        )
    return stipulate(step, state) if _is_stipulated(step, state) else _judged(step, state)


def _is_standard(step: Step) -> bool:
    """Whether it spells out a standard measure, and so can be checked against its meaning."""
    parts = (part for part in step.right.walk() if not is_closed(part))
    has_formula = any(isinstance(part, Big | Integral | Log) for part in parts)
    return bool(measure_of(step.left)) and step.link.sign in ("=", ":=") and has_formula


def _is_stipulated(step: Step, state: State) -> bool:
    if is_closed(step.claim) or (_is_standard(step) and step.stance != Stance.SUPPOSED):
        return False
    if step.link.sign == ":=" and not measure_of(step.left):
        return True
    if step.stance not in _ASSERTED:
        # In "let Z = a + b = 3", the later links work out what the first defines.
        first = step.chain.sides[0].tree
        return not (
            step.index and first and is_target(first, step.right) and step.link.sign in "=≈"
        )
    names = stems(step.claim)
    facts = state.scope.setting(names).facts if is_range(step.claim) else None
    return facts is not None and not any(
        isinstance(f, Definition | Masses) and f.subjects & names for f in facts
    )


def _judged(step: Step, state: State) -> Finding:
    claim = Claim(step, state)
    trial = claim.trial()
    if trial.outcome.status != "proved" and (finding := _in_another_role(step, trial, state)):
        return finding
    finding = claim.finding(trial)
    if finding.verdict in ("unknown", "suspect") and _is_only_cited(step):
        if not any(isinstance(part, Log) or measure_of(part) for part in step.claim.walk()):
            return stipulate(step, state)
        note_result(step, state)
        return unasserted(step)
    if finding.verdict == "definition":
        is_local = step.statement.clause.is_conditional
        state.scope.add(Hypothesis(step.link.place, step.claim), is_local=is_local)
    elif finding.verdict != "proved" and _is_own_notation(step, finding):
        return replace(
            define(step, step.left, step.right, state),
            reason="gives a standard name its own meaning",
        )
    remember(step, trial, finding, state)
    return finding


def _is_only_cited(step: Step) -> bool:
    is_calculation = step.index or _is_standard(step) or derivatives_in(step.left)
    return (
        step.stance != Stance.CLAIMED and not is_calculation and not isinstance(step.left, Integral)
    )


def _is_own_notation(step: Step, finding: Finding) -> bool:
    """`H_2(p)` may be Rényi's entropy, and `h(t)` any function at all."""
    left = step.left
    if (
        not isinstance(left, Apply)
        or step.index
        or finding.repair
        or not all(map(is_name, left.arguments))
    ):
        return False
    is_ambiguous = measure_of(left) == "H_2" or (
        stem(left.head) == "h"
        and not isinstance(left.head, Subscript)
        and not stems(left, "variable")
    )
    return (
        is_ambiguous
        and step.link.sign in ("=", ":=")
        and letters(left) - {stem(left.head)} <= letters(step.right)
    )


def _gives_a_value(step: Step, trial: Trial) -> bool:
    """Whether it is like `f(1) = 0`, for a function that has no formula."""
    left = step.left
    is_unknown = (
        isinstance(left, Apply) and stems(left) == {stem(left.head)} and not trial.outcome.used
    )
    return (
        is_unknown
        and step.link.sign == "="
        and not step.index
        and is_closed(step.right)
        and not trial.question.setting.data
    )


def _in_another_role(step: Step, trial: Trial, state: State) -> Finding | None:
    """An equation that is no identity may set a slope to zero, or name what it has arrived at."""
    link, left, right = step.link, step.left, step.right
    head = step.chain.sides[0].tree
    is_slope = head is not None and (derivatives_in(head) or varied_in(head))
    is_at_a_point = isinstance(head, Apply) and is_closed(head.arguments[0])
    if link.sign == "=" and right == ZERO and is_slope and not is_at_a_point:
        state.scope.add(Hypothesis(link.place, step.claim), is_local=True)
        return Finding(link, "definition", "the condition for a stationary point")
    if (
        is_range(step.claim)
        and all(is_number(fact.body) for fact in trial.question.setting.definitions.values())
        and not trial.question.setting.laws
    ):
        return stipulate(step, state)
    if _gives_a_value(step, trial):
        return Finding(link, "definition", "gives one value of a function")
    is_new_name = is_name(right) and is_target(right, left) and stem(right) not in stems(left)
    is_taken = is_mass_function(right) or state.scope.setting([stem(right)], Standing.CARRIED).facts
    if link.sign in ("=", "=:") and is_new_name and not (is_taken or trial.is_particular):
        is_standard = is_average(left) or measure_of(left)
        return stipulate(step, state) if is_standard else define(step, right, left, state)
    return None
