"""The verdict on a link that is asserted, over all the ways that it can be read."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

from exactropy.checking.context.facts import Definition, Hypothesis, Standing
from exactropy.checking.context.scope import Scope
from exactropy.checking.context.setting import Setting
from exactropy.checking.context.symbols import is_closed, stems
from exactropy.checking.judges.caution import Refutation, Reservation
from exactropy.checking.judges.deciding import decide
from exactropy.checking.judges.decimals import is_decimal
from exactropy.checking.judges.question import Outcome, Question
from exactropy.checking.prose.bases import Conventions
from exactropy.checking.steps import Step
from exactropy.checking.verdicts import Finding, Verdict
from exactropy.errors import ExactropyError
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Items, Quantity, Relation

_MOST_READINGS = 6


@dataclass(frozen=True)
class Trial:
    """The reading that settled a link, and how it came out."""

    question: Question
    outcome: Outcome


class Claim:
    def __init__(self, step: Step, scope: Scope, conventions: Conventions) -> None:
        self._step, self._link = step, step.link
        self._scope, self._conventions = scope, conventions
        self._sign = "=" if self._link.sign in (":=", "=:") else self._link.sign
        self._sides = list(
            islice(product(self._link.left.readings, self._link.right.readings), _MOST_READINGS)
        )
        self._names = stems(Items(self._sides[0]))

    def trial(self) -> Trial:
        """Judge under the facts in force; failing that, with those carried over from before."""
        current = self._setting(Standing.CURRENT)
        if current.data and not any(map(is_closed, self._sides[0])):
            general = self._under(current.without(current.data.__contains__))
            is_meant = self._step.statement.clause.is_general and general.outcome.is_decided
            if general.outcome.status == "proved" or is_meant:
                return general
        first = self._under(current)
        if first.outcome.status == "proved":
            return first
        carried = self._setting(Standing.CARRIED)
        if self._step.statement.clause.is_universal:
            carried = carried.without(
                lambda fact: fact.standing == Standing.CARRIED and isinstance(fact, Hypothesis)
            )
        if carried.facts == current.facts:
            return first
        second = self._under(carried)
        is_better = second.outcome.status == "proved" or (
            not first.outcome.is_decided and not second.outcome.is_general
        )
        return second if is_better and second.outcome.is_decided else first

    def finding(self, trial: Trial) -> Finding:
        outcome = trial.outcome
        if outcome.status == "refuted":
            return self._refuted(trial)
        verdict: Verdict = "suspect" if outcome.status == "near" else outcome.status
        return self._found(trial, verdict, outcome.reason, self._right_number(trial))

    def as_solution(self, equation: Relation, solution: Definition) -> Finding | None:
        """The verdict on the link as the solution of `equation`; None if it may be something else."""
        left, right = equation.operands
        setting = self._scope.setting(stems(equation) | self._names).without(
            lambda fact: isinstance(fact, Hypothesis) and fact.statement == equation
        )
        question = Question(left, "=", right, setting.including(solution))
        readings = self._conventions.readings(self._written(question), None, (), is_numeric=False)
        outcomes = [decide(replace(question, bases=bases)) for bases in readings]
        if any(outcome.status == "proved" for outcome in outcomes):
            return Finding(self._link, "proved", f"it solves {to_text(equation)}")
        is_about_it = stems(solution.body) <= stems(self._written(question).items[0]) | stems(
            equation
        ) | {n for f in setting.definitions.values() for n in f.mentions}
        if (
            all(o.status == "refuted" for o in outcomes)
            and is_about_it
            and self._step.statement.clause.is_solving
            and not is_decimal(solution.body)
        ):
            return Finding(
                self._link,
                "refuted",
                f"it does not solve {to_text(equation)}",
                witness=outcomes[0].witness,
            )
        return None

    def _refuted(self, trial: Trial) -> Finding:
        doubts = self._scope.doubts()
        near = [
            d
            for d in doubts
            if self._scope.is_local(d) and d.topic not in ("numbers", "continuous")
        ]
        clause = self._step.statement.clause
        refutation = Refutation(
            trial.question,
            trial.outcome,
            doubts,
            near,
            clause.is_universal,
            self._step.is_rewriting,
        )
        reservation = refutation.reservation() or self._lapsed(trial)
        if reservation is None and self._step.statement.chain.aside:
            reservation = Reservation("unknown", "a label may depend on the formula around it")
        if reservation and reservation.verdict != "suspect":
            return Finding(self._link, *reservation)
        verdict, reason = reservation or ("refuted", trial.outcome.reason)
        return self._found(trial, verdict, reason, self._advice(trial, refutation))

    def _lapsed(self, trial: Trial) -> Reservation | None:
        lapsed = self._setting(Standing.LAPSED)
        if trial.outcome.is_general and any(
            fact.standing == Standing.LAPSED for fact in lapsed.facts
        ):
            outcome = self._under(lapsed).outcome
            ended = [fact for fact in outcome.used if fact.standing == Standing.LAPSED]
            if outcome.status == "proved" and ended:
                return Reservation("suspect", f"true only if {ended[-1]} is still assumed")
        return None

    def _advice(self, trial: Trial, refutation: Refutation) -> str:
        """The repairs that work, the likeliest first."""
        question = trial.question
        advice = [self._right_number(trial)]
        for bases in self._conventions.others(self._written(question), [question.bases]):
            if decide(replace(question, bases=bases)).status == "proved":
                advice.append(f"it holds with {', '.join(bases.describe(self._written(question)))}")
        if not advice[1:] and refutation.repair:
            advice.append(str(refutation.repair))
        if refutation.assumption is not None:
            advice.append(f"it holds if {to_text(refutation.assumption)}")
        return "; ".join(filter(None, advice))

    def _right_number(self, trial: Trial) -> str:
        number = trial.outcome.right_number
        return f"write {to_text(number)}" if number else ""

    def _found(self, trial: Trial, verdict: Verdict, reason: str, repair: str) -> Finding:
        outcome = trial.outcome
        if verdict == "unknown":
            return Finding(self._link, verdict, reason)
        bases = trial.question.bases.describe(self._written(trial.question))
        assumptions = (*map(str, outcome.used), *outcome.provisos, *bases)
        return Finding(self._link, verdict, reason, assumptions, outcome.witness, repair)

    def _setting(self, reach: Standing) -> Setting:
        return _consistent(self._scope.setting(self._names, reach), self._scope, self._conventions)

    def _under(self, setting: Setting) -> Trial:
        """Proved in some reading; refuted only in all."""
        trials = []
        for question in self._questions(setting):
            trials.append(Trial(question, decide(question)))
            if trials[-1].outcome.status == "proved":
                return trials[-1]
        return min(
            trials, key=lambda trial: ("near", "unknown", "refuted").index(trial.outcome.status)
        )

    def _questions(self, setting: Setting) -> Iterator[Question]:
        link = self._link
        unit = link.right.unit or link.left.unit
        nearby = [side.unit for side in self._step.statement.chain.sides if side.unit]
        for left, right in self._sides:
            is_numeric = is_closed(left) or is_closed(right)
            if link.left.unit and link.left.unit != unit:
                setting = replace(setting, rounded={*setting.rounded, to_text(left)})
                left = Quantity(left, link.left.unit)
            question = Question(left, self._sign, right, setting)
            for bases in self._conventions.readings(
                self._written(question), unit, nearby, is_numeric=is_numeric
            ):
                yield replace(question, bases=bases)

    def _written(self, question: Question) -> Items:
        """The claim with the definitions that it uses, for telling which bases matter to it."""
        try:
            claim = question.expansion(families=True)(question.claim)
        except ExactropyError:
            claim = question.claim
        problems = (
            f.lagrangian.body for f in question.setting.facts if getattr(f, "lagrangian", None)
        )
        return Items((claim, *problems))


def _consistent(setting: Setting, scope: Scope, conventions: Conventions) -> Setting:
    """`setting` without the numbers that a later hypothesis has moved on from."""
    for fact in setting.hypotheses:
        older = [
            data
            for data in setting.data
            if data.serial < fact.serial
            and data.subjects & fact.subjects
            and data.place != fact.place
        ]
        if older and not fact.is_result and scope.is_local(fact):
            setting = setting.without(older.__contains__)
    return setting
