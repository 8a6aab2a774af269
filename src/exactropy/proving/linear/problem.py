"""A claim and its assumptions, reduced to systems of linear constraints.

The claim is true exactly if no distribution meets any one of its cases, each of which joins the
assumptions to one way for the claim to fail.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from exactropy.proving.linear.forms import Form, Information, difference, members, union, unions
from exactropy.proving.linear.structures import Network, Structure

Sign = Literal[">=", ">", "="]

# Where a constraint or structure comes from, if not from the assumption with that index.
DENIAL, NOTATION, COPY = -1, -2, -3


class Constraint(NamedTuple):
    """`high sign low`."""

    high: Form
    sign: Sign
    low: Form
    origin: int

    @property
    def form(self) -> Form:
        return difference(self.high, self.low)


class Copy(NamedTuple):
    """A use of the copy lemma: the variables `of` are drawn again, given those of `over`."""

    of: int
    over: int


@dataclass(frozen=True)
class Case:
    """Conditions on `size` random variables. Those not in `discrete` may have a density."""

    size: int
    discrete: int
    constraints: tuple[Constraint, ...]
    structures: tuple[tuple[Structure, int], ...] = ()

    @property
    def everything(self) -> int:
        return (1 << self.size) - 1

    def forcing(self, quantity: Information) -> int | None:
        """The origin of a structure that makes the quantity vanish, if one does."""
        for structure, origin in self.structures:
            if structure.forces(quantity):
                return origin
        return None

    def without_asides(self) -> Case:
        """Drop the structures that no chain of shared variables links to a constraint."""
        linked = union(key for used in self.constraints for key in used.form if key > 0)
        scopes = [structure.scope for structure, _ in self.structures]
        while wider := union(scope for scope in scopes if scope & linked) & ~linked:
            linked |= wider
        return replace(self, structures=tuple(s for s in self.structures if s[0].scope & linked))

    def with_copies(self, copies: Iterable[Copy]) -> Case:
        case = self
        for copy in copies:
            case = case._with_copy(copy)
        return case

    def _with_copy(self, copy: Copy) -> Case:
        """The copy lemma: any distribution extends to new variables that have with `over` the
        same joint law as `of` has, and are independent of all the old ones given `over`."""
        fresh = [1 << (self.size + i) for i in range(copy.of.bit_count())]
        pairs = zip(unions(members(copy.of))[1:], unions(fresh)[1:], strict=True)
        same_law = tuple(
            Constraint({old | common: 1}, "=", {new | common: 1}, COPY)
            for old, new in pairs
            for common in unions(members(copy.over))
        )
        groups = [self.everything & ~copy.over, union(fresh)]
        return replace(
            self,
            size=self.size + len(fresh),
            discrete=self.discrete | union(fresh),
            constraints=self.constraints + same_law,
            structures=(*self.structures, (Network.of_independent(groups, copy.over), COPY)),
        )
