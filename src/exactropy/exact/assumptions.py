"""From conditions such as `0 < p < 1`, `p + q < 1` and `n in 1..oo` to parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

import sympy
from sympy import Expr, oo

from exactropy.errors import InputError, located
from exactropy.exact.parameters import Parameter
from exactropy.exact.signs import NEGATIVE, NONPOSITIVE, ZERO, is_nonnegative, is_positive, signs
from exactropy.exact.value import Value
from exactropy.syntax import tree
from exactropy.syntax.build import INFINITY, negate
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Node

#: The value of a tree, with some further names bound.
Reader = Callable[[Node, Mapping[Node, Value]], Value]
#: A formula that is positive, or if the flag is set may also be zero.
Slack = tuple[Expr, bool]
#: The lower bounds of a symbol and the upper, each with whether it may be reached.
Bounds = tuple[list[Slack], list[Slack]]

_REALS = tree.Items((negate(INFINITY), INFINITY))
_INTEGERS = tree.Range(negate(INFINITY), INFINITY)
NAMED_SETS = {
    **dict.fromkeys(["R", "ℝ", "reals"], _REALS),
    **dict.fromkeys(["Z", "ℤ", "integers"], _INTEGERS),
}
_HINT = 'Write ranges such as "0 < p < 1", "p + q < 1", "mu in R" or "n in 1..oo".'


def links(statement: Node) -> Iterator[tuple[Node, str, Node]]:
    """The single comparisons of a statement. `a, b > 0` is about both letters."""
    match statement:
        case tree.Items(items, ""):
            waiting: list[Node] = []
            for item in items:
                if isinstance(item, tree.Relation):
                    for name in waiting:
                        yield from links(tree.Relation((name, *item.operands[1:]), item.signs))
                    yield from links(item)
                waiting = [] if isinstance(item, tree.Relation) else [*waiting, item]
            if waiting:
                raise InputError("this is not a range", waiting[0].span, _HINT)
        case tree.Relation(parts, ("and", *_)):
            for part in parts:
                yield from links(part)
        case tree.Relation(_, found) if set(found) <= {"<", "<=", ">", ">=", "in"}:
            yield from statement.links()
        case _:
            raise InputError("this is not a range", statement.span, _HINT)


def set_of(members: Node) -> tuple[Node, Node, str, bool]:
    """The ends and brackets of an interval or range, and whether it holds only integers."""
    match NAMED_SETS.get(members.text, members) if isinstance(members, tree.Name) else members:
        case tree.Range(first, last):
            return first, last, "[]", True
        case tree.Items((low, high), "()" | "[]" | "[)" | "(]" as brackets):
            return low, high, brackets, False
    hint = "Write one such as [0,1], (0,oo), R or 1..oo."
    raise InputError(f"{to_text(members)} is not an interval or a range", members.span, hint)


def declared(names: Sequence[Node], statements: Sequence[Node], read: Reader) -> dict[Node, Value]:
    """Parameters for `names`. Each condition must be linear in the last name that it holds."""
    symbols = {name: sympy.Dummy(to_text(name), real=True) for name in names}
    values = {name: Value(symbol) for name, symbol in symbols.items()}
    slacks: list[Slack] = []
    integers = set()
    for statement in statements:
        for left, sign, right in links(statement):
            with located(statement.span):
                slacks += _slacks(left, sign, right, lambda node: read(node, values))
            if sign == "in" and set_of(right)[3]:
                if left not in symbols:
                    raise InputError("only a name can range over integers", left.span)
                integers.add(left)
    bounds = _triangular(list(symbols.values()), slacks)
    made: dict[Expr, Expr] = {}
    for name, symbol in symbols.items():
        lows, highs = ([(end.xreplace(made), has) for end, has in side] for side in bounds[symbol])
        (low, has_low), (high, has_high) = _tightest(name, lows, 1), _tightest(name, highs, -1)
        interval = low, high, has_low, has_high
        made[symbol] = Parameter(symbol.name, interval, name in integers)
    return {name: Value(made[symbol]) for name, symbol in symbols.items()}


def _slacks(left: Node, sign: str, right: Node, value: Callable[[Node], Value]) -> list[Slack]:
    if sign == "in":
        low, high, brackets, _ = set_of(right)
        pairs = [(low, left, brackets[0] == "["), (left, high, brackets[1] == "]")]
    else:
        pairs = [(left, right, "=" in sign) if "<" in sign else (right, left, "=" in sign)]
    return [((value(b) - value(a)).to_sympy(), is_closed) for a, b, is_closed in pairs]


def _triangular(symbols: list[Expr], slacks: list[Slack]) -> dict[Expr, Bounds]:
    """Fourier-Motzkin elimination: each symbol's bounds are in terms of the symbols before it."""
    bounds = {}
    for symbol in reversed(symbols):
        own = [slack for slack in slacks if slack[0].has(symbol)]
        slacks = [slack for slack in slacks if slack not in own]
        lows, highs = bounds[symbol] = _bounds(symbol, own)
        slacks += [(high - low, a and b) for low, a in lows for high, b in highs]
    for slack, may_vanish in slacks:
        if signs(slack) <= (NEGATIVE if may_vanish else NONPOSITIVE):
            raise InputError("no values meet all of these ranges")
    return bounds


def _bounds(symbol: Expr, slacks: list[Slack]) -> Bounds:
    lows, highs = list[Slack](), list[Slack]()
    for slack, is_closed in slacks:
        slope = slack.diff(symbol)
        if slope.free_symbols or signs(slope) == ZERO:
            raise InputError(f"a range must bound {symbol.name} linearly", hint=_HINT)
        end = sympy.expand_mul(-slack.xreplace({symbol: sympy.S.Zero}) / slope)
        (lows if is_positive(slope) else highs).append((end, is_closed))
    return lows, highs


def _tightest(name: Node, bounds: list[Slack], way: int) -> Slack:
    """The bound that implies all the others on its side."""

    def implies(bound: Slack, other: Slack) -> bool:
        margin = way * (bound[0] - other[0])
        return is_positive(margin) if bound[1] and not other[1] else is_nonnegative(margin)

    for bound in bounds or [(-way * oo, False)]:
        if all(implies(bound, other) for other in bounds):
            return bound
    side = "lower" if way > 0 else "upper"
    raise InputError(f"{to_text(name)} has two {side} bounds, and neither implies the other")
