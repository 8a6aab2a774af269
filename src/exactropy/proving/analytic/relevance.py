"""Which assumptions may matter to a claim, and which a proof has drawn on."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from exactropy.proving.analytic.kernel import Argument, Bounds
from exactropy.proving.analytic.lemmas import Assumed, Information
from exactropy.proving.sums.reading.notation import ELEMENTARY, is_expectation, letter, measure_name
from exactropy.proving.sums.setting import Setting
from exactropy.proving.sums.terms import Entry, Mass
from exactropy.syntax.tree import Apply, Name, Node

_COMMON = frozenset({"e", "oo", "i", "j", *ELEMENTARY, "distribution", "positive", "independent"})


def related(claim: Node, given: Sequence[Node]) -> list[Node]:
    """The assumptions that are tied to `claim` by a chain of shared names."""
    names, reached = [_letters(assumption) for assumption in given], _letters(claim)
    size = -1
    while size < len(reached):
        size = len(reached)
        reached = reached.union(*(own for own in names if own & reached))
    return [assumption for assumption, own in zip(given, names, strict=True) if own & reached]


def _letters(tree: Node) -> set[str]:
    """`x`, `X` and `𝒳` count as one name, and every measure speaks of `p`."""
    found: set[str] = set()
    for node in tree.walk():
        if isinstance(node, Name) and node.text not in _COMMON:
            words = (
                [node.text]
                if node.text.islower() and len(node.text) > 2
                else letter(node) or node.text
            )
            found.update(word.lower() for word in words)
        elif isinstance(node, Apply) and (measure_name(node) or is_expectation(node)):
            found.add("p")
    return found


def needed(setting: Setting, argument: Argument) -> set[Node]:
    """The assumptions that `argument` cites, and those that bound or fix its unknowns."""
    statement = setting.statement
    combinations = (
        argument.combinations if isinstance(argument, Bounds) else (argument.combination,)
    )
    lemmas = [part.lemma for parts in combinations for part in parts]
    cited = [statement.assumptions[lemma.number] for lemma in lemmas if isinstance(lemma, Assumed)]
    for solution in reversed(setting.solutions):
        known = _unknowns(statement.claim).union(
            *(
                _unknowns(a.comparison)
                for a in statement.assumptions
                if a is not solution.assumption
            )
        )
        cited += [solution.assumption] * bool(_unknowns(solution.unknown) & known)
    unknowns = _unknowns(statement.claim).union(*(_unknowns(a.comparison) for a in cited))
    cited += [
        a
        for a in statement.assumptions
        if a.comparison.sign != "=" and _unknowns(a.comparison) <= unknowns
    ]
    rules = [
        lemma.independence for lemma in lemmas if isinstance(lemma, Information) and lemma.vanishes
    ]
    if isinstance(argument, Bounds) and argument.factorised:
        rules = list(statement.independences)
    return {
        *statement.settled,
        *(a.source for a in cited),
        *(statement.independences[rule] for rule in rules),
    }


def _unknowns(term: Node) -> set[Hashable]:
    found: set[Hashable] = set()
    for node in term.walk():
        if isinstance(node, Entry | Mass):
            found.add(node.family if isinstance(node, Entry) else node.law)
    return found
