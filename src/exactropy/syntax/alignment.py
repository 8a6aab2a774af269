"""A chain of steps as the rows of an alignment that fits the page, for LaTeX and Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from exactropy.syntax.breaking import broken
from exactropy.syntax.derivation import Block, Chain, Derivation, Language, Phrase, Step
from exactropy.syntax.print_latex import escape, to_latex
from exactropy.syntax.tree import Node
from exactropy.syntax.widths import width

#: The text width of LaTeX's article class, 34.5 em, with a margin for the estimates.
PAGE = 33.5
_LEAST_ROOM = 12
_WIDEST_START = 11
_WIDEST_INLINE = 22
_SIGN, _INDENT, _GAP = 1.4, 1.1, 1.5


def rows(chain: Chain, lang: Language) -> list[str]:
    """The rows, without their `\\\\`. A start that is wide has rows of its own."""
    start = to_latex(chain.start)
    widest = _WIDEST_START if len(chain.steps) > 1 else PAGE / 2
    if chain.steps and width(start) <= widest:
        first, *rest = _steps(chain.steps, lang, PAGE - width(start), "&")
        return [f"{start} {first}", *rest]
    first, *rest = broken(chain.start, PAGE - _INDENT)
    if not (rest or chain.steps):
        return [first]
    steps = _steps(
        chain.steps, lang, PAGE - _INDENT, r"&\quad ", taken=max(map(width, [first, *rest]))
    )
    return [f"&{first}", *(rf"&\quad {line}" for line in rest), *steps]


def _steps(
    steps: Sequence[Step], lang: Language, room: float, lead: str, taken: float = 0
) -> Iterator[str]:
    """The reasons share a column if that leaves room enough, and else go under their steps."""
    reasons = [
        list(_reason_lines(step.reason, lang, room - 2 * _INDENT)) if step.reason else []
        for step in steps
    ]
    column = max((_GAP + width(line) for lines in reasons for line in lines), default=0)
    bodies = [broken(step.tree, room - _SIGN) for step in steps]
    has_column = room - column >= max(taken, _LEAST_ROOM)
    if has_column:
        narrow = [broken(step.tree, room - _SIGN - column) for step in steps]
        has_column = all(len(a) <= len(b) + 1 for a, b in zip(narrow, bodies, strict=True))
        has_column &= all(width(line) <= room - _SIGN - column for b in narrow for line in b)
        bodies = narrow if has_column else bodies
    for step, (first, *rest), reason in zip(steps, bodies, reasons, strict=True):
        lines = [f"{lead}{to_latex.sign(step.sign)} {first}", *(rf"{lead}\quad {x}" for x in rest)]
        if has_column and reason:
            lines[-1] += f" && {reason.pop()}"
        yield from (*lines, *(rf"{lead}\qquad {line}" for line in reason))


def _reason_lines(reason: Phrase, lang: Language, room: float) -> Iterator[str]:
    words: list[str] = []
    for piece in ("(", *reason.pieces(lang), ")"):
        if isinstance(piece, Node):
            words += [f"{{{line}}}" for line in broken(piece, room - 1)]
        else:
            words += [rf"\text{{{escape(word)}}}" for word in re.findall(r"[!-~]+ *|\s+|.", piece)]
    line = ""
    for word in words:
        if line and width(line + word) > room and word != r"\text{)}":
            yield line
            line = ""
        is_more_text = word.startswith(r"\text{") and re.search(
            r"\\text\{(\\.|\{\}|[^{}])*\}$", line
        )
        line = line[:-1] + word[len(r"\text{") :] if is_more_text else line + word
    yield line


def displayed_blocks(derivation: Derivation, lang: Language) -> Iterator[Block]:
    """The blocks, with each formula that is too large for a paragraph set apart as a display."""
    for block in derivation.blocks:
        if not isinstance(block, Phrase):
            yield block
            continue
        run: list[Node | str] = []
        for piece in block.pieces(lang):
            if isinstance(piece, Node) and not _fits_in_a_line(to_latex(piece)):
                yield from _paragraph(run)
                yield Chain(piece)
                run = []
            else:
                run.append(piece)
        yield from _paragraph(run)


def _fits_in_a_line(latex: str) -> bool:
    return width(latex) <= _WIDEST_INLINE and r"\begin" not in latex


def _paragraph(pieces: list[Node | str]) -> Iterator[Phrase]:
    """The pieces as a paragraph, less the punctuation that a display before them has stranded."""
    if pieces and isinstance(pieces[0], str):
        pieces = [piece for piece in (pieces[0].lstrip(" .,;:。，；："), *pieces[1:]) if piece]
    template = "".join(f"{{{i}}}" for i in range(len(pieces)))
    if pieces:
        yield Phrase(template, template)(*pieces)
