"""Lemmas that may bear on a function, found from its atoms. Nothing here is trusted."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from exactropy.errors import ExactropyError
from exactropy.proving.analytic.calculus import Absolute, Evident, Proof
from exactropy.proving.analytic.lemmas import (
    Assumed,
    CauchySchwarz,
    Context,
    Fano,
    Information,
    Jensen,
    Lemma,
    OneTerm,
    Pinsker,
    Tangent,
    Termwise,
)
from exactropy.proving.analytic.summands import (
    Weighting,
    injections,
    per_weight,
    sums_in,
    weightings,
)
from exactropy.proving.sums.algebra.factors import quotient, whole_power
from exactropy.proving.sums.algebra.polynomial import (
    ONE,
    Atom,
    Monomial,
    Polynomial,
    coefficient_of,
    leaf,
    product,
    single,
    spelling,
    term,
    total,
)
from exactropy.proving.sums.algebra.summation import fresh, opened, renamed
from exactropy.proving.sums.cases import ARGUMENT
from exactropy.proving.sums.setting import excess
from exactropy.proving.sums.terms import Index, Mass, Size, Total, free_indices
from exactropy.syntax import build
from exactropy.syntax.tree import Add, Apply, Log, Node, Power

_MOST_VARIABLES = 5
_MOST_SUMS = 8


def is_constant(atom: Atom) -> bool:
    return not any(
        inner.leaf or (inner.kind == "call" and inner.arguments) for inner in atom.within()
    )


class Candidates:
    def __init__(self, context: Context, function: Polynomial) -> None:
        self.context, self.function = context, function
        self.normal, self.term = context.normal, context.interior.term
        self.region = context.interior.region
        self.sums = sums_in(function)[:_MOST_SUMS]

    def tangents(self) -> Iterator[tuple[Polynomial | None, Lemma]]:
        """Each with the factor at which it removes the logarithms that it was built from."""
        for weighting in (*weightings(self.function), Weighting((), ONE)):
            if self.region.is_nonnegative(weighting.weight):
                with suppress(ExactropyError):
                    yield from self._tangents(weighting)

    def _tangents(self, weighting: Weighting) -> Iterator[tuple[Polynomial | None, Lemma]]:
        indices = set(weighting.indices)
        logs: dict[Atom, Polynomial] = defaultdict(Polynomial)
        plain = Polynomial()
        for monomial, c in self.function.terms.items():
            for powers, d in (
                per_weight(monomial, weighting, self.normal) or Polynomial()
            ).terms.items():
                varying = [atom for atom, _ in powers if atom.free & indices]
                found = [
                    a
                    for a, e in powers
                    if a.kind == "ln" and e == 1 and (a in varying or not varying)
                ]
                if found and varying in ([], found[:1]):
                    log = min(found, key=is_constant)
                    logs[log] += term([*powers, (log, -1)], c * d)
                elif varying and not any(
                    isinstance(a.leaf, Mass) or a.kind == "ln" for a in varying
                ):
                    plain += term(powers, c * d)
        inner = total(c * single(log) for log, c in logs.items() if log.free & indices)
        every = total(c * single(log) for log, c in logs.items())
        signed = [(c, self.region.sign(c)) for log, c in logs.items() if not is_constant(log) and c]
        scales = list(dict.fromkeys(c.scaled(sign.direction) for c, sign in signed if sign))[:3]
        for exponent in dict.fromkeys(filter(None, (every, inner, every + plain, inner + plain))):
            for scale in scales:
                yield from self._tangent(
                    weighting, scale, self.normal.exp(-quotient(exponent, scale))
                )
        for argument in self._written_logs(weighting) if indices else ():
            yield from self._tangent(weighting, None, quotient(argument, weighting.weight))
        uniform = product(leaf(Size(index.alphabet)) for index in weighting.indices)
        for log in (log for log in logs if log.free & indices or not (indices or is_constant(log))):
            argument = self.normal.exp(single(log))
            ratios = (
                [quotient(argument, weighting.weight)]
                if indices
                else [argument, whole_power(argument, -1)]
            )
            if argument == weighting.weight:
                ratios = [whole_power(uniform * argument, -1), argument]
            for ratio in ratios:
                yield from self._tangent(weighting, None, ratio)

    def _written_logs(self, weighting: Weighting) -> Iterator[Polynomial]:
        """What the claim takes logarithms of, where the normal form has split it up."""
        for node in self.context.statement.claim.walk():
            if isinstance(node, Log) and any(
                isinstance(part, Power | Apply) for part in node.argument.walk()
            ):
                argument = self.normal(node.argument)
                for names in injections(sorted(argument.free, key=spelling), weighting.indices):
                    if len(names) == len(weighting.indices):
                        yield renamed(argument, names)

    def _tangent(
        self, weighting: Weighting, scale: Polynomial | None, ratio: Polynomial
    ) -> Iterator[tuple[Polynomial | None, Lemma]]:
        indices, weight = weighting
        if scale and any(atom.kind == "group" and atom.free for atom in ratio.atoms):
            # Inside the sum, the factor can cancel against a mixture in the denominator.
            weight, scale = weight * scale, ONE
        if ratio != ONE:
            if any(atom.name == "support" for atom in self.function.within()) and indices:
                support = term(
                    (Atom("indicator", single(a), name="support"), 1)
                    for a in weight.atoms
                    if a.leaf
                )
                yield scale, Tangent(indices, self.term(weight * support), self.term(ratio))
            yield scale, Tangent(indices, self.term(weight), self.term(ratio))

    def classical(self) -> Iterator[Lemma]:
        for family in (
            self._jensen,
            self._pinsker,
            self._triangle,
            self._signed_logs,
            self._fano,
            self._one_term,
            self._cauchy_schwarz,
            self._informations,
        ):
            with suppress(ExactropyError):
                yield from family()

    def _jensen(self) -> Iterator[Lemma]:
        shapes = self.context.statement.shapes
        for function, mean in self._functions_of_means():
            for weighting in weightings(mean):
                indices, weight = weighting
                if weight == ONE:
                    weighting = Weighting(
                        indices, whole_power(product(leaf(Size(i.alphabet)) for i in indices), -1)
                    )
                parts = [(per_weight(m, weighting, self.normal), c) for m, c in mean.terms.items()]
                value = total(part.scaled(c) for part, c in parts if part)
                for f in (function, build.negate(function)):
                    yield Jensen(indices, self.term(weighting.weight), self.term(value), f)
        for atom in self.sums:
            bound, body = opened(atom)
            for call in (inner for inner in body.atoms if inner.name in shapes):
                f = build.call(call.name, ARGUMENT)
                masses = self.term(body.times([(call, -1)]))
                yield Jensen(
                    tuple(bound),
                    masses,
                    self.term(call.argument),
                    f if shapes[call.name] > 0 else build.negate(f),
                )

    def _functions_of_means(self) -> Iterator[tuple[Node, Polynomial]]:
        for atom, exponent in sorted(
            {power for monomial in self.function.terms for power in monomial}
        ):
            power = Power(ARGUMENT, self.term(ONE.scaled(coefficient_of(exponent))))
            if atom.kind == "exp":
                yield build.call("exp", ARGUMENT), atom.argument.scaled(coefficient_of(exponent))
            elif atom.kind == "abs" or atom.name in self.context.statement.shapes:
                yield build.call(atom.name or "abs", ARGUMENT), atom.argument
            elif atom.kind in ("sum", "group") and exponent != 1:
                mean = atom.argument if atom.kind == "group" else single(atom)
                yield power, mean
                if atom.kind == "sum":
                    yield power, quotient(mean, product(leaf(Size(i.alphabet)) for i in atom.bound))

    def _pinsker(self) -> Iterator[Lemma]:
        for atom in dict.fromkeys(a for a in self.function.within() if a.kind == "sum"):
            indices, body = opened(atom)
            for inner in (a for a in body.atoms if a.kind == "abs" and len(a.argument.terms) == 2):
                p, q = (self.term(term(monomial)) for monomial in inner.argument.terms)
                yield from (Pinsker(tuple(indices), *pair) for pair in ((p, q), (q, p)))

    def _triangle(self) -> Iterator[Lemma]:
        """|p - q| is at most p + q."""
        for atom in self.sums:
            indices, body = opened(atom)
            for inner in (a for a in body.atoms if a.kind == "abs"):
                whole = Polynomial((m, abs(c)) for m, c in inner.argument.terms.items())
                proof = Proof(Absolute(self.term(inner.argument)), (Proof(Evident()),) * 2)
                weight = self.term(body.times([(inner, -1)]))
                yield Termwise(tuple(indices), weight, self.term(whole - single(inner)), proof)

    def _signed_logs(self) -> Iterator[Lemma]:
        """The sums in the claim whose terms have an evident sign before they are split up."""
        for written in (
            node for node in self.context.statement.claim.walk() if isinstance(node, Total)
        ):
            parts = written.body.terms if isinstance(written.body, Add) else (written.body,)
            for part in parts if written.operator == "sum" and len(self.sums) > 1 else ():
                if sign := self.region.sign(self.normal(part)):
                    body = part if sign.direction > 0 else build.negate(part)
                    yield Termwise(written.indices, build.ONE, body, Proof(Evident()))

    def _fano(self) -> Iterator[Lemma]:
        masses = {atom.leaf for atom in self.function.within() if isinstance(atom.leaf, Mass)}
        pairs = {
            (m.law, *(s.variable for s in m.slots))
            for m in masses
            if len(m.slots) == 2 and m.slots[0].index == m.slots[1].index
        }
        for law, x, y in sorted(pairs):
            for pair, bit, whole in itertools.product(
                ((x, y), (y, x)), (False, True), (False, True)
            ):
                yield Fano(law, *pair, bit, whole)

    def _one_term(self) -> Iterator[Lemma]:
        free = sorted(self.function.free, key=spelling)
        for atom in dict.fromkeys(self.function.within()) if free else ():
            if atom.kind == "sum":
                indices, body = opened(atom)
                for names, flag in itertools.product(injections(indices, free), (False, True)):
                    yield OneTerm(tuple(indices), self.term(body), tuple(names.values()), flag)
            elif isinstance(atom.leaf, Mass) and atom.free <= set(free):
                for index, flag in itertools.product(
                    sorted(atom.free, key=spelling), (False, True)
                ):
                    other = fresh(index)
                    yield OneTerm((other,), atom.leaf.substitute({index: other}), (index,), flag)

    def _cauchy_schwarz(self) -> Iterator[Lemma]:
        for atom in self.sums:
            indices, body = opened(atom)
            masses = [
                single(a)
                for a in body.within()
                if isinstance(a.leaf, Mass) and a.free == set(indices)
            ]
            others = [
                renamed(o.argument, names)
                for o in self.sums
                if o > atom and len(o.bound) == len(indices)
                for names in injections(o.bound, indices)
            ]
            pairs = [
                *((body, other) for other in (*others, *masses, ONE)),
                *itertools.combinations(dict.fromkeys(masses), 2),
            ]
            for first, second in pairs:
                if roots := self._square_roots(first.leading, second.leading):
                    weight, u, v = map(self.term, roots)
                    yield CauchySchwarz(tuple(indices), weight, u, v)
                    for square in (build.subtract(u, v), build.add([u, v])):
                        yield Termwise(
                            tuple(indices), weight, Power(square, build.TWO), Proof(Evident())
                        )

    def _square_roots(self, first: Monomial, second: Monomial) -> list[Polynomial] | None:
        """w, u and v for which the monomials are w u^2 and w v^2."""
        a, b = dict(first), dict(second)
        common = {atom: min(a.get(atom, 0), b.get(atom, 0)) for atom in a | b}
        halves = [
            [(atom, Fraction(side.get(atom, 0) - e, 2)) for atom, e in common.items()]
            for side in (a, b)
        ]
        rooted = (atom for half in halves for atom, e in half if e.denominator > 1)
        if first == second or not all(
            a.kind != "ln" and self.region.is_nonnegative(single(a)) for a in rooted
        ):
            return None
        return [term(common.items()), *map(term, halves)]

    def _informations(self) -> Iterator[Lemma]:
        """Shannon's elemental inequalities, and the informations that are assumed to vanish."""
        statement = self.context.statement
        for rule in statement.independences:
            left, right, given = (tuple(sorted(group)) for group in rule[1:])
            yield Information(rule.law, left, right, given, vanishes=True)
        has_entropy = any(inner.kind == "ln" for atom in self.sums for inner in atom.argument.atoms)
        for law, variables in statement.laws.items():
            if not has_entropy or not 1 < len(variables) <= _MOST_VARIABLES:
                continue
            for x in variables:
                yield Information(law, (x,), (), tuple(v for v in variables if v != x))
            for x, y in itertools.combinations(variables, 2):
                rest = [v for v in variables if v not in (x, y)]
                for size in range(len(rest) + 1):
                    yield from (
                        Information(law, (x,), (y,), given)
                        for given in itertools.combinations(rest, size)
                    )

    def assumptions(self) -> Iterator[Lemma]:
        free = sorted(self.function.free, key=spelling)
        for number, (comparison, _) in enumerate(self.context.statement.assumptions):
            own = free_indices(comparison)
            with suppress(ExactropyError):
                fact = self.normal(excess(comparison))
                for indices, at, weight in self._instances(own, fact, free) if fact else ():
                    for signed in (weight, -weight)[: 1 + (comparison.sign == "=")]:
                        yield Assumed(number, at, indices, self.term(signed))

    def _instances(
        self, own: list[Index], fact: Polynomial, free: list[Index]
    ) -> Iterator[tuple[tuple[Index, ...], tuple[Index, ...], Polynomial]]:
        """The indices to sum over, those to take the assumption at, and its weight."""
        yield from (((), tuple(names.values()), ONE) for names in injections(own, free))
        for atom in self.sums if own else ():
            indices, body = opened(atom)
            for names in injections(own, [*indices, *free]):
                for monomial in renamed(fact, names).terms:
                    weight = body.times((a, -e) for a, e in monomial if a.free)
                    if monomial and all(e > 0 for powers in weight.terms for _, e in powers):
                        yield tuple(indices), tuple(names.values()), weight
