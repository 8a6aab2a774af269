"""Reasons, seen only once a whole statement is read, not to trust a counterexample to it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from exactropy.proving.sums.reading.alphabets import Alphabet
from exactropy.proving.sums.reading.vocabulary import Vocabulary
from exactropy.proving.sums.terms import (
    Entry,
    Index,
    Mass,
    Size,
    Slot,
    Total,
    free_indices,
    is_unnamed,
)
from exactropy.syntax.tree import Node


def doubts(terms: Sequence[Node], alphabets: Mapping[str, Alphabet]) -> Iterator[str]:
    """Names that are read as unrelated, although they cannot be."""
    nodes = [node for term in terms for node in term.walk()]
    families = {node.family for node in nodes if isinstance(node, Entry)}
    heads = [family.head for family in families if family.carriers]
    heads += {node.law for node in nodes if isinstance(node, Mass)}
    for family in sorted(families):
        if family.carriers:
            if heads.count(family.head) > 1:
                yield f"{family.head} is written in more than one way"
        elif (family.head in heads and family.head not in ("n", "N")) or (
            family.head[-1].isdigit() and family.head.split("_")[0] in heads
        ):
            yield f"{family.head} may belong to a family"
    samples = {node.sample for node in nodes if isinstance(node, Slot) and node.sample}
    if samples & {*heads, *(carrier for family in families for carrier in family.carriers)}:
        yield "an observation is also used as a number"
    entries = (node for node in terms[0].walk() if isinstance(node, Entry))
    if any(not i.serial and i.name[0].isupper() for entry in entries for i in entry.indices):
        yield "a function of a random variable may be one of its distribution"
    continuous = {name for name, alphabet in alphabets.items() if alphabet.is_continuous}
    if any(index.alphabet in continuous for term in terms for index in values_used(term)):
        yield "a continuous variable is used as a number"


def guesses(
    claim: Node, laws: Mapping[str, Mapping[str, str]], vocabulary: Vocabulary
) -> Iterator[str]:
    """Ties between names that the author may have taken for granted."""
    nodes = list(claim.walk())
    ranges = {node.alphabet for node in nodes if isinstance(node, Index)}
    if any(isinstance(node, Size) and node.alphabet not in ranges for node in nodes):
        yield "it is not clear which alphabet a size belongs to"
    if {"p", "P"} <= set(laws):
        yield "p and P may be one distribution"
    unnamed = any(is_unnamed(variable) for variables in laws.values() for variable in variables)
    if vocabulary.variables and (unnamed or (len(laws) > 1 and vocabulary.arities)):
        yield "it is not clear which distribution a variable follows"
    joint = any(isinstance(node, Mass) and len(node.slots + node.given) > 1 for node in nodes)
    if not joint and any(
        len({*variables} - vocabulary.variables) > 1 for variables in laws.values()
    ):
        yield "two letters may be outcomes of one variable"
    bound = {index.name for node in nodes if isinstance(node, Total) for index in node.indices}
    free = [index.name for index in free_indices(claim)]
    if any(name[-1].isdigit() for name in free) or (
        vocabulary.variables & {*map(str.upper, free)} & {*map(str.upper, bound)}
    ):
        yield "it is not clear what an outcome stands for"


def values_used(term: Node) -> Iterator[Index]:
    """The indices that stand in the arithmetic of `term`, as numbers."""
    if isinstance(term, Index):
        yield term
    elif not isinstance(term, Entry | Mass):
        for child in (term.body, *term.conditions) if isinstance(term, Total) else term.children():
            yield from values_used(child)
