"""What a result rests on, as plain data. Constraints and outcomes are numbered from 0."""

from __future__ import annotations

from typing import Any

from exactropy.exact.balls import ends
from exactropy.exact.value import Value
from exactropy.optimization.finite.solution import Bound, Infeasible, Maximum

_BOX_BITS = 100


def certificate_of(found: Maximum | Infeasible) -> dict[str, Any]:
    if isinstance(found, Infeasible):
        return {"method": "farkas", "bound": _bound(found.bound)}
    exposures = zip(found.edges, found.solved.face.exposures, strict=True)
    return {
        "method": "exact" if found.fit.closed else "krawczyk",
        "faces": [
            {
                "bound": _bound(bound),
                "excluded": [found.problem.allowed[i] for i in exposure.excluded],
                "forced": exposure.tightened,
            }
            for (bound, _), exposure in exposures
        ],
        "binding": found.solved.optimum.active,
        "multipliers": list(map(box, found.multipliers)),
    }


def box(value: Value) -> list[str]:
    """Fractions below and above the value."""
    return list(map(str, ends(value.enclosure(_BOX_BITS))))


def _bound(bound: Bound) -> dict[str, Any]:
    return {
        "coefficients": {str(j): str(c) for j, c in bound.coefficients.items()},
        "sign": bound.sign,
        "mean": str(bound.mean),
        "highest" if bound.direction > 0 else "lowest": str(bound.extreme),
    }
