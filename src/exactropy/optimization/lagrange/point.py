"""A point that meets the Karush-Kuhn-Tucker conditions, and what has been established of it."""

from __future__ import annotations

from typing import Generic, Literal, NamedTuple, TypeVar

from sympy import Expr

from exactropy.optimization.lagrange.concavity import Argument
from exactropy.optimization.lagrange.elimination import Move
from exactropy.optimization.lagrange.signs import Condition

Status = Literal["global", "local", "stationary"]
STATUSES: tuple[Status, ...] = ("global", "local", "stationary")

T = TypeVar("T")


class Point(NamedTuple, Generic[T]):
    """Formulas, or certified numbers, for the variables and for those multipliers that have one.

    The status holds wherever the `conditions` do. They determine the other multipliers, and may
    restrict the parameters.
    """

    values: dict[Expr, T]
    objective: T
    status: Status
    argument: Argument | None
    #: The multipliers of the inequalities that hold with equality.
    active: frozenset[Expr]
    conditions: tuple[Condition, ...] = ()
    moves: tuple[Move, ...] = ()
    #: Whether the formula for the variable was cut off at its bounds, as in water-filling.
    is_clipped: bool = False
