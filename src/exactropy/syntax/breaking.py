"""Long formulas broken into lines, at the outermost signs that will do."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from exactropy.syntax import tree
from exactropy.syntax.build import E, call
from exactropy.syntax.print_latex import LatexPrinter, is_tall, to_latex
from exactropy.syntax.printer import Level
from exactropy.syntax.tree import Node
from exactropy.syntax.widths import width

_BREAK = "\0"  # never in the output, since `escape` removes it from users' text
_DIGITS_IN_A_GROUP = 10
# A part is kept whole only if there is room beside it for a sign and the brackets around it.
_ROOM_FOR_CONTEXT = 6


def broken(node: Node, room: float) -> list[str]:
    """`node` as lines of LaTeX, each at most `room` ems wide wherever that can be done."""
    if width(whole := to_latex(node)) <= room:
        return [whole]
    lines, used = [""], 0.0
    for piece in _pieces(_BreakingPrinter(max(room - _ROOM_FOR_CONTEXT, 6))(node)):
        if lines[-1] and used + width(piece) > room:
            lines.append("")
            used = 0.0
        lines[-1] += piece
        used += width(piece)
    return [line.strip() for line in lines]


def _pieces(latex: str) -> Iterator[str]:
    """The stretches between breaks, where TeX has no group or environment open."""
    piece, depth = "", 0
    for part in latex.split(_BREAK):
        marks = re.findall(r"\\left(?![a-z])|\\right(?![a-z])|\\begin|\\end|\\.|[{}]", part)
        depth += sum(mark in ("{", r"\left", r"\begin") for mark in marks)
        depth -= sum(mark in ("}", r"\right", r"\end") for mark in marks)
        piece += part
        if not depth:
            yield piece
            piece = ""


class _BreakingPrinter(LatexPrinter):
    """Marks where a line may end, in the parts wider than `room`, and avoids what cannot break."""

    def __init__(self, room: float) -> None:
        self.room = room

    def __call__(self, node: Node) -> str:
        whole = to_latex(node)
        return whole if width(whole) <= self.room else super().__call__(node)

    def fenced(self, opening: str, printed: str, closing: str) -> str:
        if _BREAK not in printed:
            return super().fenced(opening, printed, closing)
        size = "bigg" if is_tall(printed) else "big"
        return rf"\{size}l{opening}{printed}\{size}r{closing}"

    def sign(self, sign: str) -> str:
        return _BREAK + super().sign(sign)

    def separator(self, sign: str) -> str:
        return super().separator(sign) + _BREAK

    def listed(self, nodes: Iterable[Node]) -> str:
        return f", {_BREAK}".join(map(self, nodes))

    def add(self, node: tree.Add) -> str:
        return f" {_BREAK}".join(self.signed_terms(node))

    def times(self, previous: Node, factor: Node, printed: str) -> str:
        is_coefficient = width(to_latex(previous)) < _ROOM_FOR_CONTEXT / 2
        if is_coefficient and not self.needs_dot(previous, factor, printed):
            return " "
        return rf" {_BREAK}\cdot "

    def items(self, node: tree.Items) -> str:
        return self.in_line(node)

    def level(self, node: Node) -> Level:
        is_slashed = isinstance(node, tree.Div) and width(to_latex(node)) > self.room
        return Level.SUM if is_slashed else super().level(node)

    def div(self, node: tree.Div) -> str:
        top, bottom = (self.at_least(Level.ATOM, part) for part in node.children())
        return f"{top} {_BREAK}/ {bottom}"

    def power(self, node: tree.Power) -> str:
        if node.base == E:
            return self.apply(call("exp", node.exponent))
        return f"{self.at_least(Level.ATOM, node.base)}^{{{to_latex(node.exponent)}}}"

    def apply(self, node: tree.Apply) -> str:
        if node.head == tree.Name("sqrt"):
            return self.bracket(self(node.arguments[0])) + "^{1/2}"
        return super().apply(node)

    def number(self, node: tree.Number) -> str:
        groups = rf"[0-9]{{{_DIGITS_IN_A_GROUP}}}"
        return re.sub(groups, lambda digits: digits[0] + _BREAK, super().number(node))

    def text(self, node: tree.Text) -> str:
        runs = re.findall(".{1,8}", node.text, re.DOTALL)
        return _BREAK.join(to_latex(tree.Text(run)) for run in runs)
