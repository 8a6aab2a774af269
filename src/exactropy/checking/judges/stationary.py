"""Judging a step of a Lagrange derivation: does it hold where the Lagrangian is stationary?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import sympy
from sympy import Expr

from exactropy.checking.context.facts import Definition, Optimum
from exactropy.checking.context.setting import Setting
from exactropy.checking.context.symbols import is_closed, is_mass_function, stem, stems
from exactropy.checking.judges.calculus import notation_for
from exactropy.checking.judges.general import prove
from exactropy.checking.judges.question import Outcome, Question
from exactropy.checking.judges.spelling import as_sums, unstarred
from exactropy.errors import ExactropyError
from exactropy.exact.value import Value
from exactropy.optimize.lagrange.calculus import derivative
from exactropy.optimize.lagrange.elimination import Solution, eliminate
from exactropy.optimize.lagrange.linearity import Fact, facts_from, tidy, vanishes
from exactropy.optimize.lagrange.notation import formula
from exactropy.optimize.lagrange.sums import Entry, mentions, substitute
from exactropy.syntax.build import ONE, relate, subtract
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Apply, Big, Integral, Node, Relation, Subscript

_MOST_SOLUTIONS = 4


def at_optimum(question: Question, optimum: Optimum) -> Outcome:
    try:
        system = _System(question, optimum)
        outcome = system.judge()
        if outcome.status == "refuted" and system.follows_from_a_slip():
            outcome = Outcome("unknown", "this follows from a step that was refuted")
    except ExactropyError as error:
        return Outcome("unknown", error.cause)
    return outcome.using([optimum, *system.expansion.used])


class _System:
    """The equations for the optimum and the two sides of the step, all in one notation."""

    def __init__(self, question: Question, optimum: Optimum) -> None:
        assert optimum.lagrangian
        self._optimum = optimum
        solved = {stem(getattr(unknown, "head", unknown)) for unknown in optimum.unknowns}
        solved |= set(map(stem, optimum.multipliers))
        setting = question.setting.without(
            lambda f: isinstance(f, Definition) and stem(f.head) in solved
        )
        self._question = question.under(setting)
        self.expansion = self._question.expansion(families=True)
        self._trees = [self._tree(question.left), self._tree(question.right)]
        lagrangian = self._tree(optimum.lagrangian.body)
        constraints, slips, known = (
            [self._tree(subtract(*statement.children())) for statement in statements]
            for statements in (
                optimum.constraints,
                optimum.slips[-1:],
                self._known(solved, lagrangian),
            )
        )
        context = [lagrangian, *constraints, *known, *slips, *self._trees]
        self._read = notation_for(question, context, [*optimum.unknowns]).expression
        self._unknowns = [self._read(name) for name in (*optimum.unknowns, *optimum.multipliers)]
        self._slopes = [derivative(self._read(lagrangian), self._read(u)) for u in optimum.unknowns]
        self._constraints, self._slips = (
            list(map(self._read, constraints)),
            list(map(self._read, slips)),
        )
        self._known = facts_from(map(self._read, known))
        self._sides = list(map(self._read, self._trees))
        self._vocabulary = {
            symbol
            for part in (lagrangian, *constraints, *known)
            for symbol in self._read(part).free_symbols
        }

    def _tree(self, node: Node) -> Node:
        written = self._question.written_out(unstarred(node), self.expansion)
        return as_sums(written, self._optimum.unknowns[0], self._question.bases.unit)

    def _known(self, solved: set[str], lagrangian: Node) -> Iterator[Node]:
        """What the text says of the sums of its data; and that its other distributions sum to 1."""
        for fact in self._question.setting.hypotheses:
            statement = fact.statement
            is_sum = (
                isinstance(statement, Relation)
                and statement.signs == ("=",)
                and isinstance(statement.operands[0], Big)
            )
            if is_sum and not stems(statement) & solved and not fact.is_result:
                yield statement
        for total in (part for part in lagrangian.walk() if isinstance(part, Big | Integral)):
            for part in total.body.walk():
                head = (
                    part.head
                    if isinstance(part, Apply)
                    else part.base
                    if isinstance(part, Subscript)
                    else None
                )
                if (
                    head
                    and is_mass_function(head)
                    and stem(head) not in solved
                    and len(list(part.children())) == 2
                ):
                    yield relate(replace(total, body=part), "=", ONE)

    def judge(self) -> Outcome:
        solutions = self._solutions(self._slopes, self._constraints)
        if not solutions:
            return Outcome("unknown", "the conditions for the optimum could not be solved")
        holding = [self._holds(solution) for solution in solutions]
        if any(holding):
            return Outcome(
                "proved", "it holds where the Lagrangian is stationary and the constraints are met"
            )
        if len(solutions) > 1 or self._question.sign != "=":
            return Outcome("unknown", "this was not shown to hold at the optimum")
        return self._refutation(solutions[0])

    def follows_from_a_slip(self) -> bool:
        """Whether the step is right if the refuted equation before it is taken for true."""
        for slip in self._slips:
            if any(mentions(slip, unknown) for unknown in self._unknowns[: len(self._slopes)]):
                solutions = self._solutions([slip], self._constraints)
            else:
                solutions = self._solutions(self._slopes, [slip])
            if any(map(self._holds, solutions)):
                return True
        return False

    def _solutions(self, slopes: Sequence[Expr], constraints: Sequence[Expr]) -> list[Solution]:
        return _solved((*slopes, *constraints), tuple(self._unknowns), tuple(self._known))

    def _facts(self, solution: Solution) -> list[Fact]:
        return [*self._known, *facts_from(solution.remaining.values())]

    def _holds(self, solution: Solution) -> bool:
        left, right = (substitute(side, solution.values) for side in self._sides)
        facts = self._facts(solution)
        strangers = (
            {s for s in right.free_symbols if not self._is_index(s)}
            - self._vocabulary
            - left.free_symbols
        )
        if self._question.sign == "∝" or (
            len(strangers) == 1 and self._is_factor(strangers.pop(), right)
        ):
            return self._is_constant(left / right, facts)
        return vanishes(left - right, facts)

    def _is_index(self, symbol: Expr) -> bool:
        return any(
            symbol in entry.indices or symbol == entry.family
            for side in self._sides
            for entry in side.atoms(Entry)
        )

    def _is_factor(self, symbol: Expr, side: Expr) -> bool:
        """Whether `side` is a new constant, such as `1/Z`, times something."""
        is_entry = isinstance(self._sides[0], Entry)
        return (is_entry and not (side * symbol).has(symbol)) or (
            is_entry and not (side / symbol).has(symbol)
        )

    def _is_constant(self, ratio: Expr, facts: list[Fact]) -> bool:
        if not isinstance(entry := self._sides[0], Entry):
            return False
        elsewhere = ratio.xreplace({index: sympy.Dummy(real=True) for index in entry.indices})
        return vanishes(ratio / elsewhere - 1, facts)

    def _refutation(self, solution: Solution) -> Outcome:
        """The multipliers that are left free may take any values, if their targets are free too."""
        facts = self._facts(solution)
        a, b = (tidy(substitute(side, solution.values), facts) for side in self._sides)
        left, right = formula(a), formula(b)
        witness = f"at the optimum the sides are {to_text(left)} and {to_text(right)}"
        refuted = Outcome("refuted", "false at the optimum", is_general=True, is_at_optimum=True)
        gaps = [tidy(a - b, facts), *([tidy(a / b, facts) - 1] if b.is_nonzero else [])]
        if any(gap.is_number and Value(gap).compare(0) for gap in gaps):
            return replace(refuted, witness=witness)
        is_fixed = solution.remaining and any(map(is_closed, self._trees))
        if is_fixed or len(facts) < len(self._known) + len(solution.remaining):
            return Outcome("unknown", "the multipliers have no closed form")
        ties = [relate(formula(fact.value), "=", formula(fact.total)) for fact in facts]
        given = [tie for tie in ties if stems(tie.operands[0]) & (stems(left) | stems(right))]
        outcome = prove(self._question.about(left, right).under(Setting()), given)
        if outcome.status != "refuted":
            return outcome
        return replace(refuted, witness=f"{witness}; {outcome.witness}")


@lru_cache(maxsize=64)
def _solved(
    equations: tuple[Expr, ...], unknowns: tuple[Expr, ...], facts: tuple[Fact, ...]
) -> list[Solution]:
    return list(islice(eliminate(equations, unknowns, facts), _MOST_SOLUTIONS))
