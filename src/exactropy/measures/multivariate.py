"""Measures of several random variables, each a signed sum of joint entropies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, combinations

from exactropy import limits
from exactropy.distributions.joint import Joint
from exactropy.exact.value import Value, total
from exactropy.measures.shannon import entropy

# Some of a joint distribution's variables, by their places.
Group = Sequence[int]
# The coefficient of each group's joint entropy.
Combination = dict[tuple[int, ...], int]

GROUPS = limits.Limit("the number of variables in a co-information", 16)


def combined_entropy(joint: Joint, combination: Combination) -> Value:
    return total(c * entropy(joint.projection(group)) for group, c in combination.items())


def conditional_entropy(groups: Sequence[Group], given: Group = ()) -> Combination:
    """H(X|Y) = H(X,Y) - H(Y)."""
    return _conditioned([(1, groups)], given)


def co_information(groups: Sequence[Group], given: Group = ()) -> Combination:
    """Inclusion and exclusion of entropies: for two groups, their mutual information.

    For three it is I(X;Y) - I(X;Y|Z), so it is negative for the XOR of two fair bits.
    """
    GROUPS.enforce(len(groups))
    sizes = range(1, len(groups) + 1)
    return _conditioned(
        (((-1) ** (size + 1), chosen) for size in sizes for chosen in combinations(groups, size)),
        given,
    )


def total_correlation(groups: Sequence[Group], given: Group = ()) -> Combination:
    """By how much the separate entropies exceed the joint one."""
    return _conditioned([*((1, [group]) for group in groups), (-1, groups)], given)


def _conditioned(terms: Iterable[tuple[int, Sequence[Group]]], given: Group) -> Combination:
    combination: Combination = defaultdict(int)
    for sign, groups in terms:
        combination[tuple(sorted({*chain(*groups), *given}))] += sign
        combination[tuple(sorted({*given}))] -= sign
    return {group: c for group, c in combination.items() if group and c}
