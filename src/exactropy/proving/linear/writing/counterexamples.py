"""A counterexample in words and tables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exactropy.distributions.finite import shown
from exactropy.exact.value import Value
from exactropy.proving.linear.forms import members
from exactropy.proving.linear.witness import Evaluation, Table, probabilities
from exactropy.proving.linear.writing.terms import Notation, number
from exactropy.syntax import derivation
from exactropy.syntax.build import ONE, TWO, relate
from exactropy.syntax.derivation import Block, Chain, Derivation, Phrase, Step
from exactropy.syntax.tree import Items, Log, Node, Power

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
_HAS_VALUE = Phrase("Then {0} has the value {1}.", "则 {0} 的值为 {1}。")
_FALSE = Phrase("So the claim is false.", "故该命题不成立。")
_UNIFORM = Phrase("{0} uniform on {1}", "{0} 在 {1} 上均匀分布")
_WEIGHTED = Phrase("{0} on {1} with probabilities {2}", "{0} 以概率 {2} 取值 {1}")
_REPEATED = Phrase("{0} independent draws of {1}", "{1}，独立抽样 {0} 次")
_JOINED = Phrase("{0}; {1}", "{0}；{1}")
_SMOOTHED = Phrase("{0} with uniform noise added, times {1}", "{0} 加均匀噪声后乘以 {1}")
_SUMMARY = Phrase("{0}: then {1} and {2}", "{0}：此时 {1}，{2}")


class Exhibit:
    """A witness, with the two `sides` of the claim that it sets apart and their values."""

    def __init__(self, evaluation: Evaluation, sides: Sequence[tuple[Node, Value]]) -> None:
        self.statement, self.witness = evaluation.statement, evaluation.witness
        self._evaluation, self._sides, self._notation = evaluation, sides, Notation(self.statement)

    def describe(self) -> Phrase:
        parts = [self._in_words(table, count) for table, count in self.witness.draws]
        parts += [_SMOOTHED(name, factor) for name, factor in self._scales()]
        setting = parts[0]
        later: list[Node | Phrase] = [*parts[1:], *self._settings()]
        for part in later:
            setting = _JOINED(setting, part)
        return _SUMMARY(setting, *(relate(side, "=", shown(value)) for side, value in self._sides))

    def derivation(self) -> Derivation:
        names = Items(self.statement.variables, "")
        is_single = sum(count for _, count in self.witness.draws) == 1
        blocks: list[Block] = [(_TABLE if is_single else _DRAWS)(names)]
        for table, count in self.witness.draws:
            blocks += [_COUNT(str(count))] * (not is_single) + [self._tabulated(table)]
        blocks += [_CONTINUOUS(name, factor) for name, factor in self._scales()]
        blocks += map(_TAKE, self._settings())
        blocks += map(_MEETS, self.statement.given)
        values = [(side, value) for side, value in self._sides if side != shown(value)]
        # An equation is displayed only where it can be checked from the table alone.
        if is_single and not self.statement.continuous and not self.statement.free_parameters:
            blocks += [_GIVES, *(Chain(side, tuple(_valued(value))) for side, value in values)]
        else:
            blocks += (_HAS_VALUE(side, shown(value)) for side, value in values)
        return Derivation((*blocks, _FALSE))

    def _scales(self) -> Iterator[tuple[Node, Node]]:
        for bit in members(self.statement.continuous):
            scale = self.witness.scales.get(bit, 0)
            yield self._notation.names(bit)[0], Power(TWO, number(scale)) if scale else ONE

    def _settings(self) -> Iterator[Node]:
        for key in self.statement.free_parameters:
            yield relate(self._notation.atom(key), "=", shown(self._evaluation.atom(key)))

    def _tabulated(self, table: Table) -> Block:
        rows = zip(table, probabilities(table), strict=True)
        cells = tuple((*map(number, outcome), number(p)) for outcome, p in rows)
        return derivation.Table((*self.statement.variables, _PROBABILITY), cells)

    def _in_words(self, table: Table, count: int) -> Phrase:
        names = _tuple(self.statement.variables)
        outcomes = Items(tuple(_tuple(tuple(map(number, outcome))) for outcome in table), "{}")
        chances = Items(tuple(map(number, probabilities(table))))
        law = (_UNIFORM if len(set(table.values())) == 1 else _WEIGHTED)(names, outcomes, chances)
        return law if count == 1 else _REPEATED(str(count), law)


def _tuple(items: tuple[Node, ...]) -> Node:
    return Items(items) if len(items) > 1 else items[0]


def _valued(value: Value) -> Iterator[Step]:
    yield Step("=", tree := shown(value))
    if any(isinstance(part, Log) for part in tree.walk()):
        yield Step("≈", value.decimal_tree(6))
