"""One contradiction as one chain of steps, from one side of the claim to the other."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from exactropy.caching import cached_property
from exactropy.proving.linear.forms import (
    CONSTANT,
    Form,
    Information,
    Rational,
    combine,
    difference,
    magnitude,
    quotient,
    scaled,
)
from exactropy.proving.linear.problem import COPY, DENIAL, NOTATION, Case
from exactropy.proving.linear.reading.statement import Statement
from exactropy.proving.linear.verifier import Contradiction
from exactropy.proving.linear.writing.routes import Line, Route, tidy_route
from exactropy.proving.linear.writing.terms import Notation, Terms, times, ungrouped
from exactropy.syntax.build import ZERO, add, relate, subtract
from exactropy.syntax.derivation import Block, Chain, Phrase, Step
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Node

_FACT = Phrase("{0}", "{0}")
_BY = Phrase("{0}, by {1}", "由 {1} 得 {0}")
_SOURCES = {
    DENIAL: Phrase("{0}, as supposed", "由所设，{0}"),
    NOTATION: Phrase("{0}, by definition", "由定义，{0}"),
    COPY: Phrase("{0}, by the choice of the copy", "由副本的取法，{0}"),
}
_ASSUMED = Phrase("{0}, by assumption", "由假设，{0}")
_CONDITIONING = Phrase("conditioning reduces entropy: {0}", "条件作用使熵减小：{0}")
_SUBADDITIVITY = Phrase("subadditivity: {0}", "次可加性：{0}")
_SUBMODULARITY = Phrase("submodularity: {0}", "次模性：{0}")
_NON_NEGATIVE = Phrase("non-negativity: {0}", "非负性：{0}")
_CHAIN_RULE = Phrase("chain rule, and {0}", "链式法则，且 {0}")
_EXPANDED = Phrase("in terms of joint entropies", "用联合熵表示")
_REGROUPED = Phrase("regrouping", "重新组合")
_SAME_EXPANSION = Phrase("both sides expand to the same joint entropies", "两边展开为相同的联合熵")
_TERM_BY_TERM = Phrase("no term is negative", "每一项都非负")
_NOTE = Phrase("Note that {0}.", "注意：{0}。")

_REVERSED = {"<=": ">=", "<": ">", "=": "="}


class _Move(NamedTuple):
    """Adding `weight` times `term` is a step with this `sign`, because of `reason`.

    A basic inequality has its `quantity`. What follows from an assumption `is_derived`.
    """

    weight: Rational
    form: Form
    term: Node
    sign: str
    reason: Phrase
    quantity: Information | None = None
    is_derived: bool = False


class Argument:
    """Shows that `goal`, the constraint of a case that denies the claim, cannot hold."""

    def __init__(self, statement: Statement, case: Case, proof: Contradiction) -> None:
        self._statement, self.case, self.proof = statement, case, proof
        self.notation = Notation(statement, proof.copies)
        unit, self.goal = min(proof.constraints, key=lambda used: used[1].origin != DENIAL)
        self._low, self._high = self.goal.high, self.goal.low
        if unit < 0:
            self._low, self._high = self._high, self._low
        self._moves = [
            move._replace(weight=quotient(move.weight, magnitude(unit)))
            for move in self._listed(proof)
        ]
        reached = combine([(1, self._low), *((move.weight, move.form) for move in self._moves)])
        if gap := difference(self._high, reached).get(CONSTANT):
            number = times(gap, self.notation.atom(CONSTANT))
            reason = _FACT(relate(number, ">", ZERO))
            self._moves.append(_Move(1, {CONSTANT: gap}, number, "<", reason))

    @property
    def sides(self) -> frozenset[int]:
        return frozenset({id(self._low), id(self._high)})

    @property
    def is_equation(self) -> bool:
        """Whether the two sides are shown to be equal, in every case."""
        are_equations = all(move.sign == "=" for move in self._moves)
        return are_equations and self.goal.origin == DENIAL and not self.suppositions

    @cached_property
    def suppositions(self) -> list[Node]:
        """The constraints that are relied on although they hold in this case only."""
        return [
            self.notation.constraint(used)
            for _, used in self.proof.constraints
            if used.origin in self._statement.disjunctive
            or (used.origin == DENIAL and used is not self.goal)
        ]

    def blocks(self) -> list[Block]:
        if not self._moves:
            return [self._expansion()]
        low, high = (Line(form, self.notation.terms(form)) for form in (self._low, self._high))
        route = tidy_route(low, high, [scaled(move.weight, move.form) for move in self._moves])
        return [self._chain(route)] if route else self._identity()

    def _listed(self, proof: Contradiction) -> Iterator[_Move]:
        for weight, quantity in proof.inequalities:
            term = self.notation.quantity(quantity)
            reason = _FACT(relate(term, ">=", ZERO))
            yield _Move(weight, quantity.form(), term, "<=", reason, quantity)
        case = self.case.with_copies(proof.copies)
        for weight, quantity in proof.vanishing:
            term = self.notation.quantity(quantity)
            reason = self._because(relate(term, "=", ZERO), case.forcing(quantity))
            yield _Move(weight, quantity.form(), term, "=", reason, is_derived=True)
        for weight, used in proof.constraints:
            if used is not self.goal:
                term = subtract(self.notation.side(used.high), self.notation.side(used.low))
                reason = self._because(self.notation.constraint(used), used.origin, stated=True)
                yield _Move(weight, used.form, term, used.sign.replace(">", "<"), reason)

    def _because(self, fact: Node, origin: int | None, stated: bool = False) -> Phrase:
        assert origin is not None, "the proof has been verified"
        if origin in _SOURCES:
            return _SOURCES[origin](fact)
        assumption = self._statement.given[origin]
        return _ASSUMED(fact) if stated or _reads_alike(assumption, fact) else _BY(fact, assumption)

    def _starts_high(self) -> bool:
        """Whether the side that was written first, 0 apart, is the larger one."""
        sides = (side.form for side in self._statement.written if side.form)
        first = next((form for form in sides if form is self._high or form is self._low), None)
        return first is self._high if first else bool(self._high)

    def _expansion(self) -> Chain:
        ends = [self.notation.side(self._low), self.notation.side(self._high)]
        start, end = ends[::-1] if self._starts_high() else ends
        middle = self.notation.formula(self._low, ungrouped(self._low))
        if middle in ends or start == end:
            return Chain(start, (Step("=", end, _EXPANDED),))
        return Chain(start, (Step("=", middle, _EXPANDED), Step("=", end, _REGROUPED)))

    def _chain(self, route: Route) -> Chain:
        moves = [self._moves[i] for i in route.order]
        trees = [self.notation.formula(*line) for line in route.lines[1:-1]]
        trees = [self.notation.side(self._low), *trees, self.notation.side(self._high)]
        pairs = zip(moves, pairwise(route.lines), strict=True)
        links = [(move.sign, _named(move, a.terms, b.terms)) for move, (a, b) in pairs]
        if self._starts_high():
            trees, links = trees[::-1], [(_REVERSED[sign], why) for sign, why in reversed(links)]
        steps = (Step(sign, tree, why) for tree, (sign, why) in zip(trees[1:], links, strict=True))
        return Chain(trees[0], tuple(steps))

    def _identity(self) -> list[Block]:
        gap = subtract(self.notation.side(self._high), self.notation.side(self._low))
        total = add(times(move.weight, move.term) for move in self._moves)
        signs = {move.sign for move in self._moves}
        sign = ">" if "<" in signs else ">=" if "<=" in signs else "="
        chain = Chain(gap, (Step("=", total, _SAME_EXPANSION), Step(sign, ZERO, _TERM_BY_TERM)))
        return [*(_NOTE(move.reason) for move in self._moves if move.is_derived), chain]


def _reads_alike(first: Node, second: Node) -> bool:
    """Whether two facts differ at most in the order of their variables."""
    letters = [sorted(to_text(fact).replace(" ", "")) for fact in (first, second)]
    return letters[0] == letters[1]


def _named(move: _Move, before: Terms, after: Terms) -> Phrase:
    """The name that a textbook gives to this use of a basic inequality."""
    changed = [q for q in before | after if before.get(q) != after.get(q)]
    if not move.quantity:
        return move.reason
    if len(changed) < 2:
        return _NON_NEGATIVE(move.reason)
    if all(q.shared and not q.given for q in changed) and not move.quantity.shared:
        return (_SUBMODULARITY if move.quantity.given else _SUBADDITIVITY)(move.reason)
    if len({q[:2] for q in changed}) == 1 and changed[0].shared and not move.quantity.shared:
        return _CONDITIONING(move.reason)
    return _CHAIN_RULE(move.reason)
