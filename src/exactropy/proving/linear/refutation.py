"""A counterexample that has passed the exact test: its values and its JSON."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import lcm
from typing import Any

from exactropy.exact.value import Value
from exactropy.limits import Limit
from exactropy.proving.linear.problem import DENIAL, Case
from exactropy.proving.linear.reading.expressions import Expression
from exactropy.proving.linear.reading.statement import Statement
from exactropy.proving.linear.saved import fields, header, listed, rational, statement_of, whole
from exactropy.proving.linear.verifier import InvalidProof
from exactropy.proving.linear.witness import Evaluation, Table, Witness, probabilities
from exactropy.proving.linear.writing.counterexamples import Exhibit
from exactropy.proving.linear.writing.terms import Notation
from exactropy.syntax.derivation import Derivation, Phrase
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Node

FORMAT = "exactropy-counterexample"

SAVED_OUTCOMES = Limit("the number of outcomes in a counterexample", 10_000)
SAVED_DIGITS = Limit("the number of digits in a counterexample's common denominator", 100)


class Refutation:
    """To make one is to verify it. `left` and `right` are the values of the sides that disagree."""

    def __init__(self, statement: Statement, witness: Witness) -> None:
        self.statement, self.witness = statement, witness
        evaluation = Evaluation(statement, witness)
        if not (case := evaluation.case_met()):
            raise InvalidProof("the distribution does not meet the assumptions and break the claim")
        sides = [(node, evaluation.value(side)) for side, node in _sides(statement, case)]
        self.left, self.right = (value for _, value in sides)
        self._exhibit = Exhibit(evaluation, sides)

    def describe(self) -> Phrase:
        return self._exhibit.describe()

    def derivation(self) -> Derivation:
        return self._exhibit.derivation()

    def to_dict(self) -> dict[str, Any]:
        witness, atom = self.witness, Notation(self.statement).atom
        return header(FORMAT, self.statement) | {
            "variables": list(map(to_text, self.statement.variables)),
            "draws": [
                {
                    "count": count,
                    "outcomes": list(map(list, table)),
                    "probabilities": list(map(str, probabilities(table))),
                }
                for table, count in witness.draws
            ],
            "scales": {
                name: witness.scales.get(bit, 0) for name, bit in _scaled(self.statement).items()
            },
            "parameters": {
                to_text(atom(key)): str(witness.parameters.get(key, 0))
                for key in self.statement.free_parameters
            },
            "left": _stated(self.left),
            "right": _stated(self.right),
        }


def _sides(statement: Statement, case: Case) -> Sequence[tuple[Expression, Node]]:
    """Those of the claim, if it is one comparison; else those of the comparison that fails."""
    if [node for _, node in statement.sides] == list(statement.claim.children())[:2]:
        return statement.sides
    denial = next(used for used in case.constraints if used.origin == DENIAL)
    forms = (denial.high, denial.low)
    written = [side for side in statement.sides if any(side[0] is form for form in forms)]
    return written if len(written) == 2 else [(f, Notation(statement).side(f)) for f in forms]


def _stated(value: Value) -> dict[str, str | None]:
    return {"exact": value.exact, "decimal": value.digits()}


def _scaled(statement: Statement) -> dict[str, int]:
    return {
        name: bit for name, bit in Notation(statement).bits.items() if bit & statement.continuous
    }


def load_refutation(data: Mapping[str, Any]) -> Refutation:
    statement = statement_of(data, "variables", "draws", "scales", "parameters", "left", "right")
    if data["variables"] != list(map(to_text, statement.variables)):
        raise InvalidProof("the variables are not those of the statement")
    bits = _scaled(statement)
    keys = {to_text(statement.parameters[-key - 1]): key for key in statement.free_parameters}
    draws = tuple(_loaded_draws(part, len(statement.variables)) for part in listed(data["draws"]))
    SAVED_OUTCOMES.enforce(sum(len(table) for table, _ in draws))
    if not draws:
        raise InvalidProof("there is no distribution")
    scales = dict(zip(bits.values(), map(whole, fields(data["scales"], *bits)), strict=True))
    reals = map(rational, fields(data["parameters"], *keys))
    found = Refutation(
        statement, Witness(draws, scales, dict(zip(keys.values(), reals, strict=True)))
    )
    if (data["left"], data["right"]) != (_stated(found.left), _stated(found.right)):
        raise InvalidProof("the values of the two sides are not those stated")
    return found


def _loaded_draws(data: object, size: int) -> tuple[Table, int]:
    count, rows, chances = fields(data, "count", "outcomes", "probabilities")
    outcomes = [tuple(map(whole, listed(row))) for row in listed(rows)]
    masses = list(map(rational, listed(chances)))
    denominator = 1
    for probability in masses:
        denominator = lcm(denominator, probability.denominator)
        SAVED_DIGITS.enforce(denominator.bit_length() * 3 // 10)
    is_table = len(set(outcomes)) == len(outcomes) == len(masses)
    if not is_table or any(len(outcome) != size for outcome in outcomes) or whole(count) < 1:
        raise InvalidProof("a table does not give one probability to each of its outcomes")
    if sum(masses) != 1 or min(masses) <= 0:
        raise InvalidProof("the probabilities are not positive with a sum of 1")
    return {o: int(p * denominator) for o, p in zip(outcomes, masses, strict=True)}, count
