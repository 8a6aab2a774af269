"""About how wide TeX will set our LaTeX, in ems of Computer Modern. It errs on the wide side."""

from __future__ import annotations

import re
from collections.abc import Iterator

from exactropy.errors import columns
from exactropy.syntax.tokens import by_spelling

_TOKEN = re.compile(
    r"\\(?:begin|end)\{\w+\}|\\(?:text|mbox)\{(?:\\.|\{\}|[^{}])*\}|\\[A-Za-z]+|\\.|\S"
)
_SCRIPT = 0.8


_WIDTHS = by_spelling(
    {
        0: r"\mathrm \mathbb \mathcal \hat \bar \tilde \vec \operatorname \displaystyle",
        0.2: r"\, \bigl \bigr",
        0.3: r". ' ! | i j l",
        0.4: r"( ) [ ] t",
        0.45: r", ; \left \right \biggl \biggr",
        0.51: r"0 1 2 3 4 5 6 7 8 9 / \{ \} \|",
        0.85: r": \cdot \mid \binom",
        1.05: r"\sqrt \quad \infty m M W",
        1.25: r"+ - \times \ln \land \lor \int",
        1.4: r"= < > \le \ge \ne \approx \in \notin \sim \propto \perp \dots",
        1.7: r"\log \exp \sin \cos \tan \lim \sup \inf \to \sum \prod",
        2.1: r"\max \min \qquad",
        3.0: r"\implies \iff \sinh \cosh \tanh \arctan",
    }
)
_STACKED = {r"\sum", r"\prod", r"\max", r"\min", r"\lim", r"\sup", r"\inf"}


def width(latex: str) -> float:
    return _run(iter(_TOKEN.findall(latex)))


def text_width(text: str) -> float:
    return 0.5 * columns(text) + 0.25 * sum(c.isupper() or c in "mw%&#@" for c in text)


def _run(tokens: Iterator[str]) -> float:
    """The width up to the end of the group or environment; of a grid, its columns' widest cells."""
    rows = [[0.0]]
    nucleus, scripts, is_stacked = 0.0, 0.0, False
    for token in tokens:
        if token == "}" or token.startswith(r"\end"):
            break
        if token in ("^", "_"):
            extent = _SCRIPT * _item(next(tokens, ""), tokens) + 0.1 - nucleus * is_stacked
            rows[-1][-1] += max(0.0, extent - scripts)
            scripts = max(scripts, extent)
        elif token == "&":
            rows[-1].append(1.0)
        elif token == "\\\\":
            rows.append([0.0])
        else:
            nucleus, scripts, is_stacked = _item(token, tokens), 0.0, token in _STACKED
            rows[-1][-1] += nucleus
    count = max(map(len, rows))
    return sum(max(row[i] for row in rows if i < len(row)) for i in range(count))


def _item(token: str, tokens: Iterator[str]) -> float:
    if token == "{":
        return _run(tokens)
    if token.startswith(r"\begin"):
        return _run(tokens) + 1.8
    if token == r"\frac":
        return max(_item(next(tokens), tokens), _item(next(tokens), tokens)) + 0.45
    if token.endswith("}") and token not in _WIDTHS:
        return text_width(re.sub(r"\\text\w+\{\}|\\.", "#", token[6:-1]))
    return _WIDTHS.get(token, 0.85 if token[-1:].isupper() else 0.6 if token.isascii() else 1.0)
