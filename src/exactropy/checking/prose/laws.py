"""Distributions given in words: "X is uniform on [0, a]", "with probabilities 1/2, 1/4, 1/4"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from exactropy.checking.context.amounts import are_probabilities, fraction_of, total_of
from exactropy.checking.context.facts import Masses
from exactropy.checking.context.families import density, law_of, members_of, normal, uniform_on
from exactropy.checking.context.masses import Cells, entries, listed_cells
from exactropy.checking.context.symbols import is_capital, is_name, variable_for
from exactropy.checking.prose.stances import Clause
from exactropy.checking.prose.wording import Told, Wording, pattern, tree_of, words
from exactropy.syntax.build import ONE, TWO, ZERO, call, subtract
from exactropy.syntax.tree import (
    Apply,
    Div,
    Items,
    Name,
    Node,
    Number,
    Power,
    Range,
    Relation,
    Text,
)

_X, _Y = Name("X"), Name("Y")
_NEAR = r"[^◆,，.;]{0,40}?"
_ON = words("on|over|in|from|among")


def _parameter(names: str) -> re.Pattern[str]:
    return pattern(rf"{words(names)}_(?:of|is|为|是|=)?_(?P<value>◆)")


_MEAN = _parameter("mean|expectation|均值|期望")
_VARIANCE = _parameter("variance|方差")
_DEVIATION = _parameter("standard deviation|标准差")
_RATE = _parameter("rate|parameter|参数|速率")
_CHANCE = _parameter("parameter|probability|bias|参数|概率")
_INTERVAL = pattern(
    rf"""(?:uniform\w*|equally\s+likely){_NEAR}{_ON}{_NEAR}(?P<value>◆)(?P<counted>_(?:values|symbols|outcomes|letters))?
    | (?P<before>◆)_[上中内]?_(?:的|服从|取值且)?_(?:均匀|等概)"""
)
_FAIR = pattern(r"(?:fair|unbiased)\s+(?:(?P<die>(?:six-sided\s+)?di(?:c?e))|coin|bit)|(?:均匀|公平)的?(?:(?P<cube>骰子)|硬币)"
                r"|uniform(?:ly\s+random)?\s+(?:random\s+)?bits?")  # fmt: skip
_DENSITY = pattern(rf"{words('density|pdf|密度函数|密度')}{_NEAR}(?P<formula>◆)(?P<rest>.*)")
_PROBABILITIES = pattern(
    rf"{words('probabilities|distribution|pmf|frequencies|law|概率|分布|分布律|分布列')}{_NEAR}(?P<masses>LIST)"
)
_OUTCOMES = pattern(
    rf"{words('values|alphabet|symbols|outcomes|on|取值|取|字母表|符号集?')}{_NEAR}(?P<values>LIST)"
)
_CHANNEL = pattern(
    r"""(?:(?P<flips>binary\s+symmetric\s+channel|\bBSC\b|二[元进]制?对称信道)
    | binary\s+erasure\s+channel|\bBEC\b|二[元进]制?(?:删除|擦除)信道)"""
)
_NOISE = _parameter(
    "probability|crossover|parameter|rate|交叉概率|错误概率|翻转概率|转移概率|删除概率|擦除概率|误码率|概率"
)


def laws(clause: Clause) -> Iterator[Told]:
    wording = clause.wording
    for keyword, reader in _READERS:
        for match in clause.find(keyword):
            variables = _variables_before(clause, match.start())
            later = wording.text.find("◆", match.end())
            if law := variables and reader(clause, match):
                for variable in variables:
                    yield Told(
                        law_of(wording.place, variable, law),
                        match.start(),
                        max(match.end(), later + 1),
                    )
    yield from _listed(clause)
    yield from _channels(clause)


def _variables_before(clause: Clause, position: int) -> list[Node]:
    """The last list of variables before `position`, or else the only variable in the sentence."""
    lists = pattern("(?P<these>LIST)").finditer(clause.wording.text, clause.start, position)
    named = (list(filter(is_capital, clause.wording.names(match, "these"))) for match in lists)
    everywhere = clause.wording.variables()
    return [*filter(None, [everywhere[: len(everywhere) == 1], *named]), []][-2:][0]


def _value(clause: Clause, form: re.Pattern[str], after: int | None = None) -> Node | None:
    """The amount that `form` finds; of several, the first `after` a position, or the last before."""
    matches = clause.find(form)
    later = [match for match in matches if after is not None and match.start() >= after]
    return clause.wording.amount((later or matches[-1:])[0], "value") if matches else None


def _normal(clause: Clause, match: re.Match[str]) -> Node | None:
    mean, variance, deviation = (
        _value(clause, f, match.end()) for f in (_MEAN, _VARIANCE, _DEVIATION)
    )
    if re.search(r"(?i)standard\s+(?:normal|gauss)|标准正态", clause.text):
        return normal(ZERO, ONE)
    if re.search(r"(?i)zero[- ]mean|mean\s+zero|cent(?:e?red|ered)|零均值|均值为零", clause.text):
        mean = ZERO
    variance = variance or (Power(deviation, TWO) if deviation else None)
    return normal(mean or Name("mu"), variance) if variance else None


def _exponential(clause: Clause, match: re.Match[str]) -> Node | None:
    rate, mean = _value(clause, _RATE, match.end()), _value(clause, _MEAN, match.end())
    rate = rate or (Div(ONE, mean) if mean else None)
    return call("Exponential", rate) if rate else None


def _with_chance(family: str) -> Callable[[Clause, re.Match[str]], Node | None]:
    def reader(clause: Clause, match: re.Match[str]) -> Node | None:
        chance = _value(clause, _CHANCE, match.end())
        return call(family, chance) if chance else None

    return reader


def _uniform(clause: Clause, match: re.Match[str]) -> Node | None:
    trees = clause.wording.trees(match, "value" if match["value"] else "before")
    if not trees:
        return None
    is_member = isinstance(trees[0], Relation) and trees[0].signs == ("in",)
    values = list(trees[0].children())[-1] if is_member else trees[0]
    return uniform_on(Range(ONE, values) if match["counted"] else values)


def _fair(_: Clause, match: re.Match[str]) -> Node | None:
    return uniform_on(
        Range(ONE, Number("6")) if match["die"] or match["cube"] else Range(ZERO, ONE)
    )


def _density(clause: Clause, match: re.Match[str]) -> Node | None:
    (mark,) = clause.wording.between(*match.span("formula"))
    beside = (
        [tree_of(c) for chain in mark.formula.chains for c in chain.conditions]
        if mark.formula
        else []
    )
    ranges = [*filter(None, beside), *mark.trees[1:], *clause.wording.trees(match, "rest")]
    match mark.trees:
        case Relation((Apply(_, (Name() as point,)), formula, *_), ("=" | ":=", *_)), *_:
            return density(formula, point, ranges)
    return None


_READERS = [
    (pattern(words("gaussian|normal|normally|正态|高斯")), _normal),
    (pattern(words("exponential|exponentially|指数分布")), _exponential),
    (pattern(words("bernoulli|伯努利|两点分布")), _with_chance("Bernoulli")),
    (pattern(words("geometric|几何分布")), _with_chance("Geometric")),
    (_INTERVAL, _uniform),
    (_FAIR, _fair),
    (_DENSITY, _density),
]


def _listed(clause: Clause) -> Iterator[Told]:
    """ "X takes the values 1, 2 and 3 with probabilities ...", as a list or as a named tuple."""
    wording = clause.wording
    for match in clause.find(_PROBABILITIES):
        masses = _items(wording, match, "masses")
        variables = _variables_before(clause, match.start("masses"))
        if len(masses) < 2 or len(variables) != 1 or not _are_masses(masses):
            continue
        candidates = (_items(wording, found, "values") for found in clause.find(_OUTCOMES))
        sets = (
            members_of(t.operands[-1] if isinstance(t, Relation) else t)
            for m in wording.marks
            for t in m.trees
        )
        outcomes = next(
            (o for o in (*candidates, *sets) if len(o) == len(masses) and list(o) != masses), ()
        )
        cells = listed_cells(masses, outcomes)
        yield Told(Masses(wording.place, (variables[0],), cells), clause.start, match.end())


def _items(wording: Wording, match: re.Match[str], group: str) -> list[Node]:
    trees = wording.trees(match, group)
    if trees and isinstance(trees[0], Relation) and trees[0].signs == ("=",):
        trees = [trees[0].operands[1]]
    if trees and isinstance(trees[0], Items | Range):
        return list(entries(trees[0]) or members_of(trees[0]))
    return [] if any(isinstance(tree, Relation) for tree in trees) else trees


def _are_masses(masses: Sequence[Node]) -> bool:
    is_symbolic = total_of(masses) is None and not all(map(is_name, masses))
    return are_probabilities(masses) and (
        is_symbolic or all(fraction_of(m) is not None for m in masses)
    )


def _channels(clause: Clause) -> Iterator[Told]:
    for match in clause.find(_CHANNEL)[:1]:
        bracket = pattern(r"_[(（]?_(?P<value>◆)_[)）]").match(clause.wording.text, match.end())
        noise = (
            clause.wording.amount(bracket, "value")
            if bracket
            else _value(clause, _NOISE, match.end())
        )
        named = [variable_for(name) for name in clause.wording.variables()]
        source, output = named if len(named) == 2 else (_X, _Y)
        if noise:
            cells = binary_channel(noise, erases=not match["flips"])
            yield Told(
                Masses(clause.wording.place, (output,), cells, (source,)), clause.start, clause.end
            )


def binary_channel(noise: Node, *, erases: bool) -> Cells:
    cells: Cells = {}
    for sent, other in ((ZERO, ONE), (ONE, ZERO)):
        cells[sent, sent] = subtract(ONE, noise)
        cells[sent, Text("?") if erases else other] = noise
    return cells
