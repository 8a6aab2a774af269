"""Random distributions that are built, a variable at a time, to meet the assumptions."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from exactropy.proving.linear.forms import members, positions, union
from exactropy.proving.linear.problem import Case
from exactropy.proving.linear.reading.statement import Statement
from exactropy.proving.linear.structures import Function, Network
from exactropy.proving.linear.witness import Outcome, Witness, computed, is_arbitrary
from exactropy.syntax.tree import Node

_Rows = list[tuple[Outcome, int]]

_MOST_OUTCOMES = 64


def constructed(statement: Statement) -> Iterator[Witness]:
    """An endless supply, with larger alphabets and finer probabilities as it goes on."""
    chance, case = Random(0), statement.cases[0]  # All cases have the same structures.
    formulas = {
        definition.variable: definition.formula
        for definition in statement.definitions
        if not is_arbitrary(definition, statement)
    }
    tried = 0
    while True:
        rows: _Rows = [((0,) * case.size, 1)]
        letters, grain = 2 + chance.randrange(1 + min(2, tried // 20)), 2 ** (1 + tried % 3)
        for variable, parents, is_function in _plan(statement, case, chance):
            if variable in formulas:
                rows = _calculated(rows, variable, formulas[variable], statement)
            else:
                is_noisy = not is_function and len(rows) * letters <= _MOST_OUTCOMES
                rows = _drawn(rows, variable, parents, letters, grain if is_noisy else 1, chance)
        tried += 1
        yield Witness.of(rows)


def _plan(statement: Statement, case: Case, chance: Random) -> Iterator[tuple[int, int, bool]]:
    """An order for the variables, what each may depend on, and whether it must be determined."""
    networks = [s for s, _ in case.structures if isinstance(s, Network)]
    functions = [s for s, _ in case.structures if isinstance(s, Function)]
    chance.shuffle(networks)
    defined = {d.variable: d.arguments for d in statement.definitions}
    waiting = list(
        dict.fromkeys([*(v for n in networks for v in n.parents), *members(case.everything)])
    )
    done = 0
    while waiting:
        variable = next((v for v in waiting if not defined.get(v, 0) & ~done), waiting[0])
        waiting.remove(variable)
        excluded = union(n.scope & ~n.parents[variable] for n in networks if variable in n.parents)
        sources = [
            f.arguments for f in functions if f.values & variable and not f.arguments & ~done
        ]
        unrelated = (
            0 if not excluded or chance.random() < 0.3 else ~union(n.scope for n in networks)
        )
        yield variable, sources[0] if sources else done & ~excluded & ~unrelated, bool(sources)
        done |= variable


def _calculated(rows: _Rows, variable: int, formula: Node, statement: Statement) -> _Rows:
    return [
        (_with(outcome, variable, computed(formula, statement.variables, outcome) or 0), weight)
        for outcome, weight in rows
    ]


def _drawn(
    rows: _Rows, variable: int, parents: int, letters: int, grain: int, chance: Random
) -> _Rows:
    """Pass the parents through a random channel whose probabilities are multiples of 1/grain."""
    places = positions(parents)
    grain = grain if not places or chance.random() < 0.6 else 1
    channel: dict[Outcome, list[int]] = {}
    drawn = []
    for outcome, weight in rows:
        condition = tuple(outcome[i] for i in places)
        if condition not in channel:
            channel[condition] = chance.choices(range(letters), k=grain)
        for letter in set(channel[condition]):
            share = channel[condition].count(letter)
            drawn.append((_with(outcome, variable, letter), weight * share))
    return drawn


def _with(outcome: Outcome, variable: int, value: int) -> Outcome:
    place = variable.bit_length() - 1
    return (*outcome[:place], value, *outcome[place + 1 :])
