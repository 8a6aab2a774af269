"""Which bracket closes which, in formulas whose authors may have left one out."""

from __future__ import annotations

import re

_MARK = re.compile(
    r"""(?P<hard_open>\\begin\s*\{[^{}]*\}|\{) | (?P<hard_close>\\end\s*\{[^{}]*\}|\})
    | (?P<open>[(\[（]|\\\{|\\(?:lbrace|lbrack|langle)(?![A-Za-z]))
    | (?P<close>[)\]）]|\\\}|\\(?:rbrace|rbrack|rangle)(?![A-Za-z]))
    | (?P<step>(?:&|\\\\)\s*(?:[=<>]|\\(?:[lg]eq?|approx)(?![A-Za-z])))
    | \\.""",
    re.VERBOSE | re.DOTALL,
)


def closings(formula: str) -> dict[int, int]:
    """For the start of each bracket, brace or environment that is closed, the offset past its end.

    Any bracket closes any other, as in `[0, 1)`. None reaches out of its TeX group, or across
    the aligned sign of the next step.
    """
    pairs: dict[int, int] = {}
    groups: list[tuple[int, list[int]]] = [(-1, [])]
    for mark in _MARK.finditer(formula):
        brackets = groups[-1][1]
        if mark["hard_open"]:
            groups.append((mark.start(), []))
        elif mark["hard_close"] and len(groups) > 1:
            pairs[groups.pop()[0]] = mark.end()
        elif mark["open"]:
            brackets.append(mark.start())
        elif mark["close"] and brackets:
            pairs[brackets.pop()] = mark.end()
        elif mark["step"]:
            brackets.clear()
    return pairs
