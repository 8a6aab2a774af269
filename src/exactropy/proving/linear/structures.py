"""Assumptions that make whole families of informations vanish."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from exactropy.caching import cached_property
from exactropy.proving.linear.forms import Information, entropy, members, union


@dataclass(frozen=True)
class Network:
    """A Bayesian network: each variable with its parents, parents first.

    Markov chains and every kind of independence are networks too.
    """

    parents: dict[int, int]

    @classmethod
    def of_groups(cls, groups: Iterable[tuple[int, int]]) -> Network:
        """From disjoint groups of variables, with their parents. A group is freely dependent."""
        return cls(
            {
                variable: parents | group & (variable - 1)
                for group, parents in groups
                for variable in members(group)
            }
        )

    @classmethod
    def of_independent(cls, groups: Sequence[int], given: int = 0) -> Network:
        return cls.of_groups([(given, 0), *((group, given) for group in groups)])

    @cached_property
    def scope(self) -> int:
        return union(self.parents)

    def definition(self) -> list[Information]:
        """Given its parents, each variable is independent of all that come before it."""
        vanishing, earlier = [], 0
        for variable, parents in self.parents.items():
            if earlier != parents:
                vanishing.append(Information(variable, earlier & ~parents, parents))
            earlier |= variable
        return vanishing

    def forces(self, quantity: Information) -> bool:
        """Whether d-separation makes the quantity zero.

        By Lauritzen's criterion: `given` cuts every path between the two sides in the moral graph
        of their ancestors, where each variable and its parents form a clique.
        """
        ancestors = quantity.scope
        if ancestors & ~self.scope:
            return False
        cliques = []
        for variable, parents in reversed(self.parents.items()):
            if variable & ancestors:
                ancestors |= parents
                cliques.append((variable | parents) & ~quantity.given)
        reached, before = quantity.left & ~quantity.given, 0
        while reached != before and not reached & quantity.right:
            before = reached
            for clique in cliques:
                if clique & reached:
                    reached |= clique
            cliques.reverse()
        return not reached & quantity.right


@dataclass(frozen=True)
class Function:
    """The discrete variables `values` are determined by `arguments`."""

    values: int
    arguments: int

    @property
    def scope(self) -> int:
        return self.values | self.arguments

    def definition(self) -> list[Information]:
        return [entropy(self.values, self.arguments)]

    def forces(self, quantity: Information) -> bool:
        """Whether the condition holds the arguments, and so determines one side."""
        left, right, given = quantity
        known = given | self.values
        return not self.arguments & ~given and not (left & ~known and right & ~known)


Structure = Network | Function
