"""Forms written back as formulas, in few and familiar terms."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations

from exactropy.caching import cached_property
from exactropy.exact.rationals import from_fraction, rational_tree
from exactropy.proving.linear.forms import (
    CONSTANT,
    Form,
    Information,
    Rational,
    as_information,
    combine,
    entropy,
    magnitude,
    positions,
)
from exactropy.proving.linear.problem import Constraint, Copy
from exactropy.proving.linear.reading.expressions import Side
from exactropy.proving.linear.reading.statement import Statement
from exactropy.syntax.build import ONE, add, multiply, relate
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Apply, Name, Node, Prime

Terms = dict[Information, Rational]

_MOST_SETS_TO_GROUP = 24
_DISCRETE, _DIFFERENTIAL, _MUTUAL = Name("H"), Name("h"), Name("I")


class Notation:
    """The names of a statement's variables, and of the copies that a proof adds to them."""

    def __init__(self, statement: Statement, copies: Iterable[Copy] = ()) -> None:
        self._statement = statement
        self.variables = list(statement.variables)
        for copy in copies:
            for name in self.names(copy.of):
                while name in self.variables:
                    name = (
                        Prime(name.base, name.order + 1) if isinstance(name, Prime) else Prime(name)
                    )
                self.variables.append(name)

    @cached_property
    def bits(self) -> dict[str, int]:
        return {to_text(name): 1 << i for i, name in enumerate(self.variables)}

    def names(self, variables: int) -> list[Node]:
        return [self.variables[i] for i in positions(variables)]

    def quantity(self, quantity: Information) -> Node:
        left, right, given = quantity
        if left == right:
            head = _DIFFERENTIAL if left & self._statement.continuous else _DISCRETE
            groups = [("", left), ("|", given)]
        else:
            head, groups = _MUTUAL, [("", left), (";", right), ("|", given)]
        arguments: list[Node] = []
        separators: list[str] = []
        for opening, variables in groups:
            if variables:
                arguments += self.names(variables)
                separators += [opening] + [","] * (variables.bit_count() - 1)
        return Apply(head, tuple(arguments), tuple(separators[1:]))

    def atom(self, key: int) -> Node:
        """What the coefficient at `key` multiplies."""
        if key > 0:
            return self.quantity(entropy(key))
        return ONE if key == CONSTANT else self._statement.parameters[-key - 1]

    def formula(self, form: Form, terms: Terms | None = None) -> Node:
        """`form`, with its entropies grouped as `terms`; subtracted terms go last."""
        terms = grouped(form) if terms is None else terms
        parts = [(weight, self.quantity(quantity)) for quantity, weight in terms.items()]
        parts += [(form[key], self.atom(key)) for key in sorted(form) if key <= CONSTANT]
        return add(times(*part) for part in sorted(parts, key=lambda part: part[0] < 0))

    def side(self, form: Form) -> Node:
        """`form` in the user's words, if it is a side of the statement."""
        side = self._written(form)
        return side.node if side else self.formula(form)

    def terms(self, form: Form) -> Terms:
        """The entropies and informations that `form` was written with, or else a grouping."""
        side = self._written(form)
        return merged(*map(grouped, side.summands if side else [form]))

    def _written(self, form: Form) -> Side | None:
        return next((side for side in self._statement.written if side.form is form), None)

    def constraint(self, constraint: Constraint) -> Node:
        return relate(self.side(constraint.high), constraint.sign, self.side(constraint.low))


def number(value: Rational) -> Node:
    return rational_tree(from_fraction(value))


def times(weight: Rational, node: Node) -> Node:
    return node if weight == 1 else multiply([number(weight), node])


def ungrouped(form: Form) -> Terms:
    keys = sorted((key for key in form if key > 0), key=lambda k: (k.bit_count(), k & -k, k))
    return {entropy(key): form[key] for key in keys}


def merged(*sums: Terms) -> Terms:
    total: Terms = {}
    for terms in sums:
        for quantity, weight in terms.items():
            mirrored = Information(quantity.right, quantity.left, quantity.given)
            known = mirrored if mirrored in total else quantity
            total[known] = total.get(known, 0) + weight
    return {quantity: weight for quantity, weight in total.items() if weight}


def grouped(form: Form, familiar: Collection[Information] = ()) -> Terms:
    """Gather joint entropies into conditional entropies and informations, greedily."""
    rest = {key: coefficient for key, coefficient in form.items() if key > 0}
    terms: Terms = {}
    if not familiar and (single := as_information(rest)):
        return {single[1]: single[0]}
    known = {_canonical(quantity): quantity for quantity in familiar}
    while len(rest) <= _MOST_SETS_TO_GROUP and (fits := list(_fits(rest))):
        _, weight, best = max(fits, key=lambda fit: (fit[0], _canonical(fit[2]) in known))
        terms[known.get(_canonical(best), best)] = weight
        rest = combine([(1, rest), (-weight, best.form())])
    return ungrouped(rest) | terms


def _fits(form: Form) -> Iterator[tuple[int, Rational, Information]]:
    """Each quantity that accounts for two terms or more: how many, and with what weight."""
    if len({coefficient > 0 for coefficient in form.values()}) < 2:
        return
    for first, second in combinations(sorted(form), 2):
        quantity = Information.between(first, second)
        shares = [form.get(key, 0) * sign for key, sign in quantity.form().items()]
        if min(shares) > 0 or max(shares) < 0:
            weight = min(shares, key=magnitude)
            if shares.count(weight) > 1:
                yield shares.count(weight), weight, quantity


def _canonical(quantity: Information) -> Information:
    left, right, given = quantity
    return Information(min(left, right), max(left, right), given)
