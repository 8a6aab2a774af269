"""A stationary Markov chain, as the law of a few steps in a row."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from exactropy.checking.context.facts import Fact, Masses
from exactropy.checking.context.masses import rows_of
from exactropy.checking.reading.document import Place
from exactropy.syntax.build import ONE, add, call, subtract
from exactropy.syntax.tree import Items, Name, Node, Number, Subscript, Text

_MOST_STATES = 6
_CHAIN = re.compile(r"(?i)markov|transition matrix|马尔|马氏|转移矩阵")
_STATIONARY = re.compile(
    r"(?i)(?<![\w-])(?<!not )stationary[\s,]+(?:[\w,-]+\s+){0,3}markov|(?<!非)平稳.{0,6}马[尔氏]"
)
_LETTER = re.compile(r"([A-Z])_\{?[01nt]\b")


def transitions_of(body: Node, prose: str) -> Node | None:
    """`body`, if it is a square matrix that the prose gives to a Markov chain."""
    rows = rows_of(body)
    if not rows or len(rows) != len(rows[0]) or not _CHAIN.search(prose):
        return None
    return Items(tuple(Items(row, "[]") for row in rows), "[]")


def stationary_steps(place: Place, body: Node, prose: str) -> list[Fact]:
    """The laws of `X_1` to `X_3`, and around `X_n` and `X_t`. The states are left unnamed."""
    matrix, letter = transitions_of(body, prose), _LETTER.search(prose)
    if not (matrix and letter and _STATIONARY.search(prose)):
        return []
    runs: list[list[Node]] = [[Number(digit) for digit in "123"]]
    runs += ([subtract(now, ONE), now, add([now, ONE])] for now in map(Name, "nt"))
    steps = ([Subscript(Name(letter[1]), time) for time in run] for run in runs)
    return [law for variables in steps for law in _laws(place, variables, matrix)]


def _laws(place: Place, variables: list[Subscript], matrix: Node) -> Iterator[Masses]:
    rows = [list(row.children()) for row in matrix.children()]
    if len(rows) > _MOST_STATES:
        return
    states = [Text(f"state {i}") for i in range(len(rows))]
    shares = (Subscript(call("stationary", matrix), Number(str(i))) for i in range(len(rows)))
    yield Masses(place, (variables[0],), {(s,): p for s, p in zip(states, shares, strict=True)})
    moves: dict[tuple[Node, ...], Node] = {
        (states[i], states[j]): entry for i, row in enumerate(rows) for j, entry in enumerate(row)
    }
    for before, after in pairwise(variables):
        yield Masses(place, (after,), moves, (before,))
