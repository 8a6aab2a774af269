"""A counterexample that has passed the exact test: its values, its wording and its JSON."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import lcm
from typing import Any

from exactropy.exact.value import Value
from exactropy.limits import Limit
from exactropy.proving.linear.forms import members
from exactropy.proving.linear.problem import DENIAL
from exactropy.proving.linear.reading.expressions import Expression
from exactropy.proving.linear.reading.statement import Statement
from exactropy.proving.linear.saved import fields, header, listed, rational, statement_of, whole
from exactropy.proving.linear.verifier import InvalidProof
from exactropy.proving.linear.witness import Evaluation, Table, Witness
from exactropy.proving.linear.writing.terms import Notation, number
from exactropy.syntax import derivation
from exactropy.syntax.build import ONE, TWO, relate
from exactropy.syntax.derivation import Block, Chain, Derivation, Phrase, Step
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Items, Log, Node, Power, Relation

FORMAT = "exactropy-counterexample"

SAVED_OUTCOMES = Limit("the number of outcomes in a counterexample", 10_000)
SAVED_DIGITS = Limit("the number of digits in a counterexample's common denominator", 100)

_TABLE = Phrase("Let {0} have this distribution.", "设 {0} 的分布如下。")
_DRAWS = Phrase(
    "Let each of {0} be the list of its values in these independent draws.",
    "设 {0} 各为其在下列独立抽样中取值的序列。",
)
_COUNT = Phrase("Draws from this table: {0}.", "从下表抽样 {0} 次。")
_PROBABILITY = Phrase("probability", "概率")
_CONTINUOUS = Phrase(
    "To give {0} a density, number its values, add uniform noise on [0, 1) of its own, "
    "and multiply by {1}.",
    "为使 {0} 具有密度，将其取值编号，加上 [0, 1) 上独立的均匀噪声，再乘以 {1}。",
)
_TAKE = Phrase("Take {0}.", "取 {0}。")
_MEETS = Phrase("This meets the assumption {0} exactly.", "这严格满足假设 {0}。")
_GIVES = Phrase("Then", "则")
_FALSE = Phrase("So the claim is false.", "故该命题不成立。")
_UNIFORM = Phrase("{0} uniform on {1}", "{0} 在 {1} 上均匀分布")
_WEIGHTED = Phrase("{0} on {1} with probabilities {2}", "{0} 以概率 {2} 取值 {1}")
_REPEATED = Phrase("{0} independent draws of {1}", "{1}，独立抽样 {0} 次")
_JOINED = Phrase("{0}; {1}", "{0}；{1}")
_SMOOTHED = Phrase("{0} with uniform noise added, times {1}", "{0} 加均匀噪声后乘以 {1}")
_SUMMARY = Phrase("{0}: then {1} and {2}", "{0}：此时 {1}，{2}")


class Refutation:
    """To make one is to verify it. `left` and `right` are the values of the sides that disagree."""

    def __init__(self, statement: Statement, witness: Witness) -> None:
        self.statement, self.witness = statement, witness
        self._notation, self._evaluation = Notation(statement), Evaluation(statement, witness)
        case = self._evaluation.case_met()
        if not case:
            raise InvalidProof("the distribution does not meet the assumptions and break the claim")
        sides: list[tuple[Expression, Node]] = list(statement.sides)
        if len(sides) != 2 or not isinstance(statement.claim, Relation):
            denial = next(used for used in case.constraints if used.origin == DENIAL)
            forms = (denial.high, denial.low)
            sides = [side for side in sides if any(side[0] is form for form in forms)]
            sides = sides if len(sides) == 2 else [(f, self._notation.side(f)) for f in forms]
        self._sides = [node for _, node in sides]
        self.left, self.right = (self._evaluation.value(expression) for expression, _ in sides)

    def describe(self) -> Phrase:
        parts = [self._in_words(table, count) for table, count in self.witness.draws]
        parts += [_SMOOTHED(name, factor) for name, factor in self._scales()]
        setting = parts[0]
        later: list[Node | Phrase] = [*parts[1:], *self._settings()]
        for part in later:
            setting = _JOINED(setting, part)
        values = zip(self._sides, (self.left, self.right), strict=True)
        return _SUMMARY(setting, *(relate(side, "=", _tree(value)) for side, value in values))

    def derivation(self) -> Derivation:
        names = Items(self.statement.variables, "")
        is_single = sum(count for _, count in self.witness.draws) == 1
        blocks: list[Block] = [(_TABLE if is_single else _DRAWS)(names)]
        for table, count in self.witness.draws:
            blocks += [_COUNT(str(count))] * (not is_single) + [self._tabulated(table)]
        blocks += [_CONTINUOUS(name, factor) for name, factor in self._scales()]
        blocks += map(_TAKE, self._settings())
        blocks += [*map(_MEETS, self.statement.given), _GIVES]
        for side, value in zip(self._sides, (self.left, self.right), strict=True):
            if side != _tree(value):
                blocks.append(Chain(side, tuple(_valued(value))))
        return Derivation((*blocks, _FALSE))

    def to_dict(self) -> dict[str, Any]:
        witness, atom = self.witness, self._notation.atom
        return header(FORMAT, self.statement) | {
            "variables": list(map(to_text, self.statement.variables)),
            "draws": [
                {
                    "count": count,
                    "outcomes": list(map(list, table)),
                    "probabilities": list(map(str, _probabilities(table))),
                }
                for table, count in witness.draws
            ],
            "scales": {
                name: witness.scales.get(bit, 0) for name, bit in _scaled(self.statement).items()
            },
            "parameters": {
                to_text(atom(key)): str(witness.parameters.get(key, 0))
                for key in _free(self.statement)
            },
            "left": _stated(self.left),
            "right": _stated(self.right),
        }

    def _scales(self) -> Iterator[tuple[Node, Node]]:
        for bit in members(self.statement.continuous):
            scale = self.witness.scales.get(bit, 0)
            yield self._notation.names(bit)[0], Power(TWO, number(scale)) if scale else ONE

    def _settings(self) -> Iterator[Node]:
        for key in _free(self.statement):
            yield relate(self._notation.atom(key), "=", _tree(self._evaluation.atom(key)))

    def _tabulated(self, table: Table) -> Block:
        rows = zip(table, _probabilities(table), strict=True)
        cells = tuple((*map(number, outcome), number(p)) for outcome, p in rows)
        return derivation.Table((*self.statement.variables, _PROBABILITY), cells)

    def _in_words(self, table: Table, count: int) -> Phrase:
        names = _tuple(self.statement.variables)
        outcomes = Items(tuple(_tuple(tuple(map(number, outcome))) for outcome in table), "{}")
        chances = Items(tuple(map(number, _probabilities(table))))
        law = (_UNIFORM if len(set(table.values())) == 1 else _WEIGHTED)(names, outcomes, chances)
        return law if count == 1 else _REPEATED(str(count), law)


def _tuple(items: tuple[Node, ...]) -> Node:
    return Items(items) if len(items) > 1 else items[0]


def _tree(value: Value) -> Node:
    return value.tree() or value.decimal_tree()


def _stated(value: Value) -> dict[str, str | None]:
    return {"exact": value.exact, "decimal": value.digits()}


def _valued(value: Value) -> Iterator[Step]:
    yield Step("=", tree := _tree(value))
    if any(isinstance(part, Log) for part in tree.walk()):
        yield Step("≈", value.decimal_tree(6))


def _probabilities(table: Table) -> list[Fraction]:
    total = sum(table.values())
    return [Fraction(weight, total) for weight in table.values()]


def _free(statement: Statement) -> list[int]:
    return [-i for i, node in enumerate(statement.parameters, 1) if not isinstance(node, Log)]


def _scaled(statement: Statement) -> dict[str, int]:
    return {
        name: bit for name, bit in Notation(statement).bits.items() if bit & statement.continuous
    }


def load_refutation(data: Mapping[str, Any]) -> Refutation:
    statement = statement_of(data, "variables", "draws", "scales", "parameters", "left", "right")
    if data["variables"] != list(map(to_text, statement.variables)):
        raise InvalidProof("the variables are not those of the statement")
    bits = _scaled(statement)
    keys = {to_text(statement.parameters[-key - 1]): key for key in _free(statement)}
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
    probabilities = list(map(rational, listed(chances)))
    denominator = 1
    for probability in probabilities:
        denominator = lcm(denominator, probability.denominator)
        SAVED_DIGITS.enforce(denominator.bit_length() * 3 // 10)
    is_table = len(set(outcomes)) == len(outcomes) == len(probabilities)
    if not is_table or any(len(outcome) != size for outcome in outcomes) or whole(count) < 1:
        raise InvalidProof("a table does not give one probability to each of its outcomes")
    if sum(probabilities) != 1 or min(probabilities) <= 0:
        raise InvalidProof("the probabilities are not positive with a sum of 1")
    return {o: int(p * denominator) for o, p in zip(outcomes, probabilities, strict=True)}, count
