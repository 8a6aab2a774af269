"""Accepts a proposed set of binding constraints, by the Karush-Kuhn-Tucker conditions.

Entropy is strictly concave and the constraints are linear, so a member of the family is the one
maximum if it meets every constraint, and each inequality `E[row] >= 0` either has the multiplier 0
or holds with equality and has a multiplier >= 0.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import reduce
from itertools import combinations
from typing import NamedTuple

from flint import arb, ctx

from exactropy.optimization.finite.dual import FIRST_PRECISION, Dual
from exactropy.optimization.finite.fit import Fit
from exactropy.optimization.krawczyk import Root, certify
from exactropy.optimization.newton import Vector
from exactropy.optimization.progress import report

_BITS_BEFORE_DOUBT = 512
_MOST_BORDERLINE = 4


class Optimum(NamedTuple):
    """`fit` has the rows listed in `active`; every other row has the multiplier 0.

    The `borderline` inequalities, which are among the active, bind or are slack by less than any
    precision tried. The fit's enclosures hold either way.
    """

    fit: Fit
    active: list[int]
    borderline: list[int]


def accept(dual: Dual, x: Vector, inequalities: Collection[int]) -> Optimum | None:
    """The optimum, if `x` is close enough to the dual's minimum to prove where that is."""
    report("Certifying the solution")
    active = [j for j, entry in enumerate(x) if j not in inequalities or entry > 0]
    optimum = _certified(dual, x, active)
    if optimum is None:
        return None
    # No enclosure shows that a multiplier is 0, but its constraint may provably hold without it.
    needed = [j for place, j in enumerate(active) if not _may_vanish(optimum.fit, place)]
    if needed != active and (smaller := _certified(dual, x, needed)):
        verdicts = _conditions(dual, smaller, inequalities)
        if all(verdicts.values()):
            return smaller
    verdicts = _conditions(dual, optimum, inequalities)
    if False in verdicts.values():
        return None
    borderline = [j for j, holds in verdicts.items() if holds is None]
    return _either_way(dual, x, active, borderline, inequalities) if borderline else optimum


def _restricted(dual: Dual, rows: list[int]) -> Dual:
    return dual if len(rows) == len(dual.family.rows) else Dual(dual.family.with_rows(rows))


def _certified(dual: Dual, x: Vector, active: list[int]) -> Optimum | None:
    system = _restricted(dual, active)
    root = certify(system, [x[j] for j in active])
    if root is None:
        return None
    return Optimum(Fit(system, root, ctx.prec - FIRST_PRECISION), active, [])


def _may_vanish(fit: Fit, place: int) -> bool:
    return all(fit.balls.multiplier(place, bits).contains(0) for bits in (0, _BITS_BEFORE_DOUBT))


def _conditions(
    dual: Dual, optimum: Optimum, inequalities: Collection[int]
) -> dict[int, bool | None]:
    """Whether each row meets its condition; None where that is undecided."""
    verdicts: dict[int, bool | None] = {}
    for j, row in enumerate(dual.family.rows):
        if j not in optimum.active:
            sign = optimum.fit.mean(row).compare(0)
        elif j in inequalities and j not in optimum.borderline:
            sign = optimum.fit.multipliers[optimum.active.index(j)].compare(0)
        else:
            continue
        verdicts[j] = None if sign is None else sign == 0 or (sign > 0 and j in inequalities)
    return verdicts


class _Hull(NamedTuple):
    """Balls that hold several roots, each of which has 0 in the places that it does not list."""

    size: int
    roots: Mapping[tuple[int, ...], Root]

    def enclosure(self, bits: int) -> Vector:
        points = [
            dict(zip(places, root.enclosure(bits), strict=True))
            for places, root in self.roots.items()
        ]
        return [reduce(arb.union, (p.get(j, arb(0)) for p in points)) for j in range(self.size)]


def _either_way(
    dual: Dual, x: Vector, active: list[int], borderline: list[int], inequalities: Collection[int]
) -> Optimum | None:
    """Some subset of the borderline inequalities binds, so enclose the solutions for them all."""
    if len(borderline) > _MOST_BORDERLINE:
        return None
    rows = sorted({*active, *borderline})
    roots = {}
    for count in range(len(borderline) + 1):
        for slack in combinations(borderline, count):
            binding = [j for j in rows if j not in slack]
            root = certify(_restricted(dual, binding), [x[j] for j in binding])
            if root is None:
                return None
            roots[tuple(map(rows.index, binding))] = root
    lost_bits = ctx.prec - FIRST_PRECISION
    fit = Fit(_restricted(dual, rows), _Hull(len(rows), roots), lost_bits, seek_form=False)
    optimum = Optimum(fit, rows, borderline)
    return optimum if all(_conditions(dual, optimum, inequalities).values()) else None
