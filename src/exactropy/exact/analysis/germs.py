"""Interval arithmetic at infinity: enclosures that hold for every t = e^u with u past a start.

A germ is a sum of terms c t^a u^b e^G, where c, a and b are balls and G is a term. It encloses f if
at each such u some numbers in those balls give f(t). Tail bounds and divergence are read off it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from flint import arb, ctx

from exactropy.exact.analysis.programs import Functions, Program, conditions

#: From here on, ln(u) exceeds 1 and ln(u)/u falls.
EARLIEST_START = 4

_MOST_TERMS = 10
_LARGEST_POWER_MULTIPLIED = 4
_ZERO, _ONE, _UNIT = arb(0), arb(1), arb(0.5, 0.5)


class Term(NamedTuple):
    coefficient: arb
    power: arb = _ZERO
    log_power: arb = _ZERO
    exponent: Term | None = None

    def times(self, factor: arb | int) -> Term:
        return self._replace(coefficient=self.coefficient * factor)

    @property
    def scale(self) -> Term:
        return self._replace(coefficient=_ONE)

    def raised(self, e: arb | int) -> Term:
        exponent = self.exponent and self.exponent.times(e)
        return Term(self.coefficient**e, self.power * e, self.log_power * e, exponent)

    def has_scale_of(self, other: Term) -> bool:
        """Arb calls two balls equal only if they are the same single point."""
        is_plain = self.exponent is None and other.exponent is None
        return is_plain and bool(self.power == other.power and self.log_power == other.log_power)


Germ = tuple[Term, ...]

_UNKNOWN: Germ = (Term(arb("nan")),)
_CONSTANT, _OVER_U = Term(_ONE), Term(_ONE, _ZERO, -_ONE)


def _hull(a: arb, b: arb) -> arb:
    return a if a == b else a.union(b)


class Growth:
    """The sizes of single terms, for u from `start` on."""

    def __init__(self, start: arb) -> None:
        self.start, self.log_start = start, start.log()

    def slope(self, term: Term) -> arb:
        """A number s such that the term's scale is at most e^(s u)."""
        slope = term.power + term.log_power.upper().max(0) * self.log_start / self.start
        if term.exponent:
            if not term.exponent.coefficient <= 0:
                return arb.pos_inf()
            per_u = self.product(term.exponent, _OVER_U)
            slope += term.exponent.coefficient.upper() * self._floor(per_u)
        return slope.upper()

    def _ceiling(self, term: Term) -> arb:
        if not term.exponent and term.power <= 0 and term.log_power <= 0:
            return (term.power * self.start + term.log_power * self.log_start).upper().exp().upper()
        slope = self.slope(term)
        return (slope * self.start).upper().exp().upper() if slope <= 0 else arb.pos_inf()

    def _floor(self, term: Term) -> arb:
        ceiling = self._ceiling(term.scale.raised(-1))
        return (1 / ceiling).lower() if ceiling.is_finite() else _ZERO

    def range(self, term: Term) -> arb:
        """All the values of a term; not finite if it may grow without bound."""
        if term.has_scale_of(_CONSTANT):
            return term.coefficient
        return term.coefficient * _UNIT * self._ceiling(term)

    def product(self, a: Term, b: Term) -> Term:
        exponent = self.sum(a.exponent, b.exponent) if a.exponent and b.exponent else None
        if exponent is None:
            exponent = a.exponent or b.exponent
        elif exponent.coefficient.is_zero():
            exponent = None
        return Term(
            a.coefficient * b.coefficient, a.power + b.power, a.log_power + b.log_power, exponent
        )

    def _on_one_scale(self, a: Term, b: Term) -> tuple[Term, arb] | None:
        """The term that outgrows the other, and the other's coefficient on its scale."""
        if a.coefficient.is_zero() or b.coefficient.is_zero():
            return b if a.coefficient.is_zero() else a, _ZERO
        for large, small in ((a, b), (b, a)):
            share = self.range(self.product(small, large.scale.raised(-1)))
            if share.is_finite():
                return large, share
        return None

    def sum(self, a: Term, b: Term) -> Term:
        if found := self._on_one_scale(a, b):
            return found[0]._replace(coefficient=found[0].coefficient + found[1])
        # With one sign the sum is a weighted mean of the two scales; otherwise use the larger.
        share = _ONE if a.coefficient * b.coefficient > 0 else _UNIT
        return self._between(a, b).times(a.coefficient * share + b.coefficient * share)

    def either(self, a: Term, b: Term) -> Term:
        if found := self._on_one_scale(a, b):
            return found[0]._replace(coefficient=_hull(found[0].coefficient, found[1]))
        return self._between(a, b).times(_hull(a.coefficient, b.coefficient))

    def _between(self, a: Term, b: Term) -> Term:
        """A scale that takes the values of both scales, and those in between."""
        exponent = a.exponent or b.exponent
        if a.exponent and b.exponent:
            exponent = self.either(a.exponent, b.exponent)
        elif exponent:
            exponent = exponent.times(_UNIT)
        return Term(_ONE, _hull(a.power, b.power), _hull(a.log_power, b.log_power), exponent)

    def vanishes(self, term: Term) -> bool:
        """Whether the term tends to 0."""
        is_slow = not term.exponent and term.power <= 0 and term.log_power < 0
        return bool(term.coefficient.is_zero() or is_slow or self.slope(term) < 0)

    def diverges(self, term: Term) -> bool:
        """Whether the term keeps one sign and its integral in u is infinite."""
        is_slow = not term.exponent and term.power >= 0 and term.log_power >= -1
        return bool(term.coefficient != 0 and (is_slow or self._floor(term) > 0))


class Germs(Growth):
    """The arithmetic of germs. Small parts pass through functions by the mean value theorem."""

    def functions(self) -> Functions:
        def guarded(function: Callable[..., Germ]) -> Callable[..., Germ]:
            return lambda *germs: function(*germs) if all(map(_is_known, germs)) else _UNKNOWN

        table: dict[str, Callable[..., Germ]] = {
            "Add": self.add,
            "Mul": self.multiply,
            **dict.fromkeys(["Pow", "WholePower"], self.power),
            **dict.fromkeys(["floor", "ceiling"], lambda g: self.add(g, _constant(arb(0, 1)))),
            "Exponential": self.exp,
            "log": self.log,
            "loggamma": self.loggamma,
            "Abs": lambda g: self.multiply(g, _constant(self.collapsed(g).coefficient.sgn())),
            "sin": self._bounded(arb.sin, arb.cos, 1),
            "cos": self.cos,
            "tan": self._bounded(arb.tan, lambda x: 1 + x.tan() * x.tan(), arb.pos_inf()),
            "atan": self.atan,
            "erf": lambda g: self.add(_constant(_ONE), _scaled(self.erfc(g), -_ONE)),
            "erfc": self.erfc,
        }
        return {
            **conditions(
                lambda a, b: self.collapsed(self.add(a, _scaled(b, -_ONE))).coefficient,
                lambda a, b: (self.either(self.collapsed(a), self.collapsed(b)),),
            ),
            **{name: guarded(function) for name, function in table.items()},
            "constant": _constant,
        }

    def collapsed(self, germ: Germ) -> Term:
        return reduce(self.sum, germ) if germ else Term(_ZERO)

    def add(self, *germs: Iterable[Term]) -> Germ:
        terms: list[Term] = []
        for term in (term for germ in germs for term in germ):
            like = next((i for i, other in enumerate(terms) if term.has_scale_of(other)), None)
            if like is not None:
                term = term._replace(coefficient=term.coefficient + terms.pop(like).coefficient)
            terms += [] if term.coefficient.is_zero() else [term]
        return tuple(terms) if len(terms) <= _MOST_TERMS else (self.collapsed(tuple(terms)),)

    def multiply(self, *germs: Germ) -> Germ:
        return reduce(self._times, germs)

    def _times(self, f: Germ, g: Germ) -> Germ:
        """Terms with the same inexact exponent could not be compared later, so they merge now."""
        if any(germ and all(term.exponent for term in germ) for germ in (f, g)):
            f, g = (self.collapsed(f),), (self.collapsed(g),)
        return self.add(self.product(a, b) for a in f for b in g)

    def _factored(self, germ: Germ) -> tuple[Term, Germ, arb]:
        """`germ` as lead * (1 + small), with a ball for the values between 1 and 1 + small."""
        for lead in germ:
            if len(germ) > 1 and lead.coefficient != 0:
                others = tuple(self.product(t, lead.raised(-1)) for t in germ if t is not lead)
                small = self.collapsed(others)
                if (between := 1 + self.range(small) * _UNIT) > 0 and between < 2:
                    return lead, (small,), between
        return self.collapsed(germ), (), _ONE

    def power(self, germ: Germ, exponent: Germ) -> Germ:
        if not all(term.has_scale_of(_CONSTANT) for term in exponent):
            return self.exp(self.multiply(exponent, self.log(germ)))
        e = self.collapsed(exponent).coefficient
        if e.is_integer() and 0 < e <= _LARGEST_POWER_MULTIPLIED:
            return self.multiply(*[germ] * int(e.unique_fmpz()))
        lead, small, between = self._factored(germ)
        near_one = self.add(_constant(_ONE), _scaled(small, e * between ** (e - 1)))
        return self.multiply((lead.raised(e),), near_one)

    def log(self, germ: Germ) -> Germ:
        lead, small, between = self._factored(germ)
        # ln(u) is u to the power ln(ln(u))/ln(u), which rises until u = e^e and then falls.
        most = (self.log_start.log() / self.log_start) if self.start > 16 else arb(0.37)
        terms = [
            Term(lead.coefficient.log()),
            Term(lead.power, _ZERO, _ONE),
            Term(lead.log_power, _ZERO, most * _UNIT),
        ]
        return self.add(
            terms, [lead.exponent] if lead.exponent else [], _scaled(small, 1 / between)
        )

    def exp(self, germ: Germ) -> Germ:
        lead, small = _CONSTANT, []
        for term in germ:
            if term.has_scale_of(_CONSTANT):
                lead = lead.times(term.coefficient.exp())
            elif self.range(term).is_finite():
                small.append(term)
            elif (per_u := self.range(self.product(term, _OVER_U))).is_finite():
                lead = lead._replace(power=lead.power + per_u)
            else:
                lead = self.product(lead, Term(_ONE, exponent=term))
        rest = self.collapsed(tuple(small))
        near_one = self.add(_constant(_ONE), [rest.times((self.range(rest) * _UNIT).exp())])
        return self.multiply((lead,), near_one)

    def _bounded(
        self, f: Callable[[arb], arb], derivative: Callable[[arb], arb], bound: arb | int
    ) -> Callable[[Germ], Germ]:
        def of(germ: Germ) -> Germ:
            centre = sum((t.coefficient for t in germ if t.has_scale_of(_CONSTANT)), _ZERO)
            rest = self.collapsed(tuple(t for t in germ if not t.has_scale_of(_CONSTANT)))
            if not abs(reach := self.range(rest)) < 1:
                return _constant(arb(0, bound))
            return self.add(_constant(f(centre)), [rest.times(derivative(centre + reach * _UNIT))])

        return of

    def cos(self, germ: Germ) -> Germ:
        """As 1 - 2 sin(z/2)^2, which shows how fast it tends to 1."""
        sine = self._bounded(arb.sin, arb.cos, 1)(_scaled(germ, arb(0.5)))
        return self.add(_constant(_ONE), _scaled(self.multiply(sine, sine), arb(-2)))

    def _is_large(self, germ: Germ) -> bool:
        """Whether it stays beyond 1, or beyond -1."""
        whole = self.collapsed(germ)
        return bool(abs(whole.coefficient) * self._floor(whole) > 1)

    def atan(self, germ: Germ) -> Germ:
        near = self._bounded(arb.atan, lambda x: 1 / (1 + x * x), 2)
        if not self._is_large(germ):
            return near(germ)
        right_angle = arb.pi() / 2 * self.collapsed(germ).coefficient.sgn()
        return self.add(_constant(right_angle), _scaled(near(self._inverse(germ)), -_ONE))

    def _inverse(self, germ: Germ) -> Germ:
        return self.power(germ, _constant(-_ONE))

    def erfc(self, germ: Germ) -> Germ:
        """For z > 1, erfc(z) is between 1/2 and 1 times exp(-z^2)/(z sqrt(pi))."""
        root_pi = arb.pi().sqrt()
        if not self._is_large(germ):
            return self._bounded(arb.erfc, lambda x: -2 * (-x * x).exp() / root_pi, 2)(germ)
        bell = self.exp(_scaled(self.multiply(germ, germ), -_ONE))
        tail = _scaled(self.multiply(bell, self._inverse(germ)), arb(0.75, 0.25) / root_pi)
        return tail if self.collapsed(germ).coefficient > 0 else self.add(_constant(arb(2)), tail)

    def loggamma(self, germ: Germ) -> Germ:
        """Stirling's formula, whose error for any z > 0 lies between 0 and 1/(12 z)."""
        if (values := self.range(self.collapsed(germ))).is_finite():
            return self.add(_constant((values + 1).lgamma()), _scaled(self.log(germ), -_ONE))
        return self.add(
            self.multiply(self.add(germ, _constant(arb(-0.5))), self.log(germ)),
            _scaled(germ, -_ONE),
            _constant((2 * arb.pi()).log() / 2),
            _scaled(self._inverse(germ), _UNIT / 12),
        )


def _constant(ball: arb) -> Germ:
    return () if ball.is_zero() else (Term(ball),)


def _scaled(germ: Germ, factor: arb) -> Germ:
    return tuple(term.times(factor) for term in germ)


def _is_known(germ: Germ) -> bool:
    return all(term.coefficient.is_finite() for term in germ)


def late_start() -> arb:
    """A start so late that only the leading terms count."""
    return arb(2) ** (ctx.prec // 2)


def at_end(
    program: Program, way: int, unit: arb, start: arb, parameters: Sequence[arb]
) -> tuple[Germs, list[Term]]:
    """One term for x f(x) at x = unit * t^way, for each formula f of `program`."""
    germs, x = Germs(start), (Term(unit, arb(way)),)
    values = program.run(germs.functions(), x, *map(_constant, parameters))
    return germs, [germs.collapsed(germs.multiply(value, x)) for value in values]
