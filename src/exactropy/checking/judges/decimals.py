"""Comparing numbers, with each decimal read at the precision that it was printed to."""

from __future__ import annotations

from collections.abc import Callable, Set
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from exactropy.checking.judges.question import Outcome
from exactropy.exact.functions import floor
from exactropy.exact.value import Value
from exactropy.syntax.build import negate
from exactropy.syntax.tree import Add, Div, Dots, Mul, Neg, Node, Number, Power

Evaluate = Callable[[Node], Value]

_SIGNS = {"=": {0}, "≈": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
COMPARISONS = frozenset(_SIGNS)
_MOST_ROUNDED = 16
_LONGEST_EXACT = 40


class Printed(NamedTuple):
    """A number as printed: `value`, whose last digit is worth `step`. Dots show it `is_cut` short."""

    value: Fraction
    step: Fraction
    is_cut: bool = False

    def scaled(self, factor: Fraction) -> Printed:
        return Printed(self.value * factor, self.step * abs(factor), self.is_cut)


def printed(node: Node) -> Printed | None:
    """The number that `node` prints, if it is one: `0.81`, `-2`, `42.1%`, `1.2 * 10^-3`, `1.58...`."""
    match node:
        case Number(text):
            exponent = int(Decimal(text).as_tuple().exponent)
            return Printed(Fraction(Decimal(text)), Fraction(10) ** exponent)
        case Neg(operand) if inner := printed(operand):
            return inner.scaled(Fraction(-1))
        case Div(Number() as share, Number("100")) if node.span and "%" in node.span.text:
            return (inner := printed(share)) and inner.scaled(Fraction(1, 100))
        case Mul((first, Dots())) if inner := printed(first):
            return inner._replace(is_cut=True)
        case Mul((first, Power(Number("10"), power))) if (inner := printed(first)) and (
            n := printed(power)
        ):
            return inner.scaled(Fraction(10) ** int(n.value)) if abs(n.value) < 1000 else None
    return None


def is_decimal(node: Node) -> bool:
    """Whether it is a printed number that may have been rounded."""
    is_whole = (
        isinstance(bare := node.operand if isinstance(node, Neg) else node, Number)
        and "." not in bare.text
    )
    return not is_whole and printed(node) is not None


def compare(left: Node, sign: str, right: Node, evaluate: Evaluate, rounded: Set[str]) -> Outcome:
    """The truth of a comparison between two sides that `evaluate` to numbers."""
    figures = [printed(s) if is_decimal(s) or sign == "≈" else None for s in (left, right)]
    a, b = (
        Value(f.value) if f else evaluate(s) for f, s in zip(figures, (left, right), strict=True)
    )
    order = a.compare(b)
    if order in _SIGNS[sign]:
        return Outcome("proved", _exact_reason(a, sign, b))
    coarsest = max(filter(None, figures), key=lambda figure: figure.step, default=None)
    witness = f"the left side is {shown(a, coarsest)} and the right side is {shown(b, coarsest)}"
    if sign in ("!=", "<", ">") or not (a.is_finite and b.is_finite):
        is_tie = (
            coarsest
            and a.is_finite
            and b.is_finite
            and sign != "!="
            and abs(a - b) <= coarsest.step / 2
        )
        return Outcome(
            "unknown" if order is None or is_tie else "refuted", "false", witness=witness
        )
    slack = coarsest.step / 2 if coarsest else Fraction(0)
    value = b if coarsest is figures[0] else a
    if coarsest and (abs(a - b) <= slack or (coarsest.is_cut and _is_cut(value, coarsest))):
        return Outcome(
            "proved",
            f"{shown(value, coarsest)}, which is right to the digits shown",
            is_rounded=True,
        )
    if order is None:
        return Outcome("unknown", "the two sides agree to many digits, but were not proved equal")
    if _rounding_explains(left, right, slack, evaluate, rounded):
        return Outcome("proved", "true for values that round to the decimals shown")
    if coarsest is None:
        if sign == "≈":
            return Outcome("unknown", f"the text does not say how close this should be: {witness}")
        return Outcome(
            "refuted", "the two sides differ" if sign == "=" else "false", witness=witness
        )
    number = rounded_like(value, coarsest)
    if _is_cut(value, coarsest):
        return Outcome(
            "near", "the decimal is cut off, not rounded", witness=witness, right_number=number
        )
    is_rough = coarsest.step >= 1 and abs(a - b) <= abs(value) / 4 + Fraction(1, 2)
    return Outcome(
        "near" if is_rough else "refuted",
        "the number is wrong",
        witness=witness,
        right_number=number,
    )


def _exact_reason(a: Value, sign: str, b: Value) -> str:
    return f"both sides are {shown(a)}" if a.compare(b) == 0 else f"{shown(a)} {sign} {shown(b)}"


def _is_cut(value: Value, figure: Printed) -> bool:
    return value * figure.value >= 0 and 0 <= abs(value) - abs(figure.value) < figure.step


def shown(value: Value, like: Printed | None = None) -> str:
    """A short closed form with its digits; a few more of them than `like` has."""
    exact = value.exact or ""
    if (
        not value.is_finite
        or value.is_symbolic
        or (value.rational is not None and "/" not in exact)
    ):
        return exact
    digits = value.digits(max(6, len(str(int(like.value / like.step))) + 3) if like else 6)
    if value.compare(digits) == 0:
        return digits.rstrip("0") if "." in digits and "e" not in digits else digits
    return f"{exact} = {digits}..." if 0 < len(exact) <= _LONGEST_EXACT else f"{digits}..."


def rounded_like(value: Value, figure: Printed) -> Node:
    """`value` to as many places as `figure` has."""
    places = len(str(figure.step.denominator)) - 1
    units = int(floor(abs(value) * 10**places + Fraction(1, 2)).to_fraction())
    number = Number(f"{Decimal(units).scaleb(-places):f}")
    return negate(number) if value < 0 and units else number


def _rounding_explains(
    left: Node, right: Node, slack: Fraction, evaluate: Evaluate, rounded: Set[str]
) -> bool:
    """Whether the decimals inside the two sides can stand for values that make them agree.

    Each is pushed to the end of its interval that narrows the gap. If the gap then closes or
    changes sign, it vanishes on the way there, by continuity.
    """
    inner = [side for side in (left, right) if not is_decimal(side)]
    least = 3 if len(inner) == 1 else 2
    numbers = {
        n
        for side in inner
        for n in side.walk()
        if isinstance(n, Number) and _may_be_rounded(n, least, rounded)
    }
    if not numbers or len(numbers) > _MOST_ROUNDED:
        return False
    figure = next((printed(side) for side in (left, right) if side not in inner), None)

    def gap(changes: dict[Node, Node]) -> Value:
        a, b = (
            evaluate(s.substitute(changes)) if s in inner or not figure else Value(figure.value)
            for s in (left, right)
        )
        return a - b

    start = gap({})
    direction, pushed = start.sign(), dict[Node, Node]()
    for number in numbers:
        low, high = _ends(number)
        pushed[number] = (
            high if ((gap({number: high}) - start) * direction).compare(0) == -1 else low
        )
    return gap(pushed) * direction <= slack


def _may_be_rounded(number: Number, least_places: int, rounded: Set[str]) -> bool:
    """A decimal such as 0.35 or 0.125 is taken as exact, unless the text reached it by rounding."""
    places = len(number.text.partition(".")[2])
    is_above_one = not number.text.startswith(("0", "."))
    is_long = places >= max(2, least_places - is_above_one)
    return number.text in rounded or (
        is_long and (Fraction(Decimal(number.text)) * 320).denominator > 1
    )


def _ends(number: Number) -> tuple[Node, Node]:
    half = Div(Number("1"), Number(str(2 * 10 ** len(number.text.partition(".")[2]))))
    return Add((number, Neg(half))), Add((number, half))
