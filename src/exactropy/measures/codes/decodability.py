"""The test of Sardinas and Patterson for unique decodability."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from exactropy.limits import Limit

CODE_DIGITS = Limit("the number of digits in all the words of a code", 3_000_000)


class Race(NamedTuple):
    """Two sequences of words, of which `ahead` spells `behind` and then a dangling suffix."""

    ahead: tuple[str, ...]
    behind: tuple[str, ...]


class Decodability(NamedTuple):
    """The new dangling suffixes of each round, and two parsings of one string if there are any."""

    rounds: list[list[str]]
    ambiguity: Race | None


def decodability(words: Sequence[str]) -> Decodability:
    """A code is uniquely decodable unless some dangling suffix is a word."""
    CODE_DIGITS.enforce(sum(map(len, words)))
    (commonest, count), *_ = Counter(words).most_common(1)
    if count > 1:
        return Decodability([], Race((commonest,), (commonest,)))
    if "" in words:
        return Decodability([], Race(("",), ("", "")))
    known, ordered = set(words), sorted(words)
    races = {
        longer[len(word) :]: Race((longer,), (word,))
        for word in ordered
        for longer in _extensions(word, ordered)
    }
    rounds: list[list[str]] = []
    newest = list(races)
    while newest:
        rounds.append(newest)
        if word := next((suffix for suffix in newest if suffix in known), None):
            return Decodability(rounds, Race(races[word].ahead, (*races[word].behind, word)))
        found = (step for s in newest for step in _continued(s, races[s], known, ordered))
        fresh = {suffix: race for suffix, race in found if suffix not in races}
        races, newest = races | fresh, list(fresh)
    return Decodability(rounds, None)


def _extensions(prefix: str, ordered: list[str]) -> Iterator[str]:
    """The longer words that begin with `prefix`, which follow it in the sorted list."""
    after = (ordered[i] for i in range(bisect_right(ordered, prefix), len(ordered)))
    return takewhile(lambda word: word.startswith(prefix), after)


def _continued(
    suffix: str, race: Race, known: set[str], ordered: list[str]
) -> Iterator[tuple[str, Race]]:
    """The sequence that is behind takes one more word, and stays behind or overtakes."""
    for end in range(1, len(suffix)):
        if suffix[:end] in known:
            yield suffix[end:], Race(race.ahead, (*race.behind, suffix[:end]))
    for word in _extensions(suffix, ordered):
        yield word[len(suffix) :], Race((*race.behind, word), race.ahead)
