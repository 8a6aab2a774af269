"""Plain text: its titles, and the formulas that fill a line with no delimiters around them."""

from __future__ import annotations

import re

from exactropy.errors import InputError
from exactropy.syntax.parser import parse
from exactropy.syntax.print_latex import escape, to_latex
from exactropy.syntax.tokens import GREEK
from exactropy.syntax.tree import Apply, Name, Node, Relation, Subscript

_LINE = re.compile(
    r"\s*(?P<formula>.*?\S)(?P<stop>[.,。，]?)(?:\s{2,}(?P<reason>[(\[].*[)\]]))?\s*"
)
_GOES_ON = re.compile(r"[=<>≈≤≥]")
_LONGEST_LINE = 5_000
_TITLE = re.compile(r"[^\n.,:;!?。，：；！？=]{2,50}")
_LEADS_ON = re.compile(
    r"(?:\b(?:is|are|get|have|gives?|that|then|where|so|and|by|as|to)|[得则有为即是中])$",
    re.IGNORECASE,
)


def is_title(line: str) -> bool:
    """Whether a paragraph is a title, and not a sentence or a few words between formulas."""
    return bool(_TITLE.fullmatch(line)) and not (_LEADS_ON.search(line) or line[0].islower())


def latex_of_line(line: str) -> str | None:
    """The LaTeX for a line that is all one relation in plain notation, or one more step of it."""
    parts = len(line) < _LONGEST_LINE and _LINE.fullmatch(line)
    if not parts or not re.search("[=<>≈≤≥→⊥~]|_[|]_", line):
        return None
    start = "x " if _GOES_ON.match(parts["formula"]) else ""
    try:
        tree = parse(start + parts["formula"], latex=False)
    except InputError:
        return None
    if not isinstance(tree, Relation) or _has_words(tree):
        return None
    reason = rf" \quad \text{{{escape(parts['reason'])}}}" if parts["reason"] else ""
    return to_latex(tree).removeprefix(start) + reason + parts["stop"]


def _has_words(tree: Node) -> bool:
    """Whether a name other than a function's is a word, as in "so x = 1"."""
    nodes = list(tree.walk())
    labels = {node.head for node in nodes if isinstance(node, Apply)}
    labels |= {node.index for node in nodes if isinstance(node, Subscript)}
    names = (node.text for node in nodes if isinstance(node, Name) and node not in labels)
    words = (name for name in names if name not in GREEK.values() and name != "oo")
    return any(re.search("[a-z]{2}|[A-Z][a-z]|[\u3400-\u9fff]", word) for word in words)
