"""The facts that one step is judged under."""

from __future__ import annotations

from collections.abc import Callable, Set
from dataclasses import dataclass, replace

from exactropy.caching import cached_property
from exactropy.checking.context.facts import Definition, Fact, Hypothesis, Masses, NamedLaw
from exactropy.syntax.tree import Node


@dataclass(frozen=True)
class Setting:
    """`facts` are in the order of the text. `rounded` holds the decimals known to be roundings."""

    facts: tuple[Fact, ...] = ()
    rounded: Set[str] = frozenset()

    @cached_property
    def definitions(self) -> dict[Node, Definition]:
        """The latest definition of each name."""
        return {fact.head: fact for fact in self.facts if isinstance(fact, Definition)}

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        return [fact for fact in self.facts if isinstance(fact, Hypothesis)]

    @cached_property
    def laws(self) -> list[Masses | NamedLaw]:
        return [fact for fact in self.facts if isinstance(fact, Masses | NamedLaw)]

    @cached_property
    def data(self) -> list[Fact]:
        """The facts that make the text about one particular case."""
        return [*self.laws, *(fact for fact in self.definitions.values() if fact.is_data)]

    def without(self, is_unwanted: Callable[[Fact], bool]) -> Setting:
        return replace(self, facts=tuple(fact for fact in self.facts if not is_unwanted(fact)))

    def including(self, *facts: Fact) -> Setting:
        return replace(self, facts=(*self.facts, *facts))
