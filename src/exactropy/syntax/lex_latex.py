"""The lexer for LaTeX, where `xy` is a product and `\\frac12` has two arguments.

It puts every TeX argument in a group, so the parser need not know TeX's rules.
"""

from __future__ import annotations

import re
import unicodedata

from exactropy import limits
from exactropy.errors import ParseError, Span
from exactropy.syntax.tokens import (
    ACCENTS,
    BIG_OPERATORS,
    CLOSE_GROUP,
    GREEK,
    NAMED_CHARACTERS,
    OPEN_GROUP,
    OPERATOR_NAMES,
    SYMBOLS,
    UNITS,
    Kind,
    Token,
)


def _spelled(table: dict[str, str]) -> dict[str, str]:
    return {command: text for text, commands in table.items() for command in commands.split()}


_SIGNS = _spelled(
    {
        "*": "cdot times ast star",
        "/": "div",
        "!=": "ne neq",
        "<": "lt",
        ">": "gt",
        "<=": "le leq leqslant",
        ">=": "ge geq geqslant",
        "≈": "approx simeq",
        ":=": "coloneqq triangleq equiv",
        "in": "in",
        "notin": "notin",
        "~": "sim",
        "∝": "propto",
        "->": "to rightarrow longrightarrow",
        "=>": "Rightarrow implies Longrightarrow",
        "<=>": "Leftrightarrow iff Longleftrightarrow",
        "⊥": "perp bot",
        "and": "land wedge",
        "or": "lor vee",
        "|": "mid vert lvert rvert",
        "||": "| Vert lVert rVert parallel",
        ":": "colon",
        "{": "{ lbrace",
        "}": "} rbrace",
        "[": "lbrack",
        "]": "rbrack",
        "⌊": "lfloor",
        "⌋": "rfloor",
        "⌈": "lceil",
        "⌉": "rceil",
        "...": "dots ldots cdots dotsc dotsb",
        "∂": "partial",
        "'": "prime",
        "%": "%",
        "\\\\": "\\",
    }
)
_NAMES = {
    **{name: name for name in [*GREEK.values(), *BIG_OPERATORS, *OPERATOR_NAMES, "int"]},
    **_spelled({"oo": "infty", "epsilon": "varepsilon", "phi": "varphi", "ℓ": "ell", "P": "Pr"}),
}
_TWO_ARGUMENTS = _spelled({"frac": "frac dfrac tfrac cfrac", "binom": "binom dbinom tbinom"})
_ACCENTS = {**ACCENTS, "widehat": "\u0302", "overline": "\u0304", "widetilde": "\u0303"}
_UPRIGHT = {"mathrm", "operatorname", "mathit", "mathsf", "mathbf", "boldsymbol"}
_PROSE = {"text", "textrm", "textit", "textbf", "mbox"}
_NO_MEANING = re.compile(
    r"""(?:[\s$~]|\\[,;:! ]|\\(?:left|right)\.|\\(?:left|right|middle|[bB]igg?[lrm]?|q?quad
    |displaystyle|textstyle|limits|nolimits)(?![A-Za-z]))*""",
    re.VERBOSE,
)
_COMMAND = re.compile(r"\\([A-Za-z]+|.?)", re.DOTALL)
# `2e-1` is twice e less one, but nobody writes `1e` for e.
_NUMBER = re.compile(r"1e-?[0-9]+|[0-9]+(?:\.[0-9]+)?|\.[0-9]+")
_SIGN = re.compile("|".join(map(re.escape, sorted([*SYMBOLS, "&"], key=len, reverse=True))))
_WORD = re.compile(r"(?:log|ln|exp|max|min|KL|JS|TV|Var|Hb|bits?|nats?)(?![a-z]{2})|比特|纳特")
_ESCAPE = re.compile(r"\\text(backslash|asciitilde|asciicircum|less|greater|bar)\{\}|\\([^A-Za-z])")
_ESCAPED = dict(
    zip(
        ["backslash", "asciitilde", "asciicircum", "less", "greater", "bar"], "\\~^<>|", strict=True
    )
)


def lex_latex(source: str) -> list[Token]:
    lexer = _Lexer(source)
    while lexer.more():
        lexer.item()
    return lexer.tokens


class _Lexer:
    def __init__(self, source: str) -> None:
        self.source = source
        self.position = 0
        self.depth = 0
        self.tokens: list[Token] = []

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.source, self.position)
        if match:
            self.position = match.end()
        return match

    def more(self) -> bool:
        self.take(_NO_MEANING)
        return self.position < len(self.source)

    def since(self, start: int) -> Span:
        return Span(self.source, start, self.position)

    def emit(self, kind: Kind, text: str, start: int) -> None:
        self.tokens.append(Token(kind, text, self.since(start)))

    def item(self) -> None:
        start = self.position
        self.depth += 1
        limits.NESTING.enforce(self.depth, Span(self.source, start, start + 1))
        if self.source[start] == "{":
            self.group()
        elif match := self.take(_COMMAND):
            self.command(match[1], start)
        elif match := self.take(_NUMBER):
            self.emit("number", match[0], start)
        elif match := self.take(_WORD):
            self.emit("name", match[0], start)
        elif match := self.take(_SIGN):
            self.sign(match[0], start)
        else:
            self.character()
        self.depth -= 1

    def character(self) -> None:
        start, found = self.position, self.source[self.position]
        self.position += 1
        if not (found.isalpha() or found in NAMED_CHARACTERS):
            raise ParseError(f"{found!r} has no meaning in a formula", self.since(start))
        self.emit("name", NAMED_CHARACTERS.get(found, found), start)

    def sign(self, text: str, start: int) -> None:
        if text == "}":
            raise ParseError("this } closes nothing", self.since(start))
        self.emit("symbol", SYMBOLS.get(text, text), start)
        if text == "^" and re.match("[0-9]{2}", self.source[self.position : self.position + 2]):
            span = Span(self.source, start, self.position + 2)
            raise ParseError("TeX raises only the first digit", span, "Put the exponent in braces.")
        if text in ("^", "_"):
            self.argument(start)

    def group(self) -> None:
        start = self.position
        self.position += 1
        self.emit("symbol", OPEN_GROUP, start)
        while self.more() and self.source[self.position] != "}":
            self.item()
        if self.position == len(self.source):
            raise ParseError("this { is never closed", Span(self.source, start, start + 1))
        self.position += 1
        self.emit("symbol", CLOSE_GROUP, self.position - 1)

    def argument(self, owner: int) -> None:
        """A TeX argument: a group, or else one character or command."""
        if not self.more():
            raise ParseError("an argument is missing", self.since(owner))
        start, first = self.position, self.source[self.position]
        if first == "{":
            self.item()
            return
        self.emit("symbol", OPEN_GROUP, start)
        if first in "0123456789":
            self.position += 1
            self.emit("number", first, start)
        elif first.isalpha():
            self.character()
        else:
            self.item()
        self.emit("symbol", CLOSE_GROUP, self.position)

    def verbatim(self, owner: int) -> str:
        """The text of a TeX argument, unread."""
        if not self.more():
            raise ParseError("an argument is missing", self.since(owner))
        start, depth = self.position, 0
        while self.position < len(self.source):
            if not self.take(_COMMAND):
                depth += {"{": 1, "}": -1}.get(self.source[self.position], 0)
                self.position += 1
            if depth <= 0:
                text = self.source[start : self.position]
                return text[1:-1] if text.startswith("{") else text
        raise ParseError("this { is never closed", Span(self.source, start, start + 1))

    def command(self, name: str, start: int) -> None:
        if name in _SIGNS:
            self.emit("symbol", _SIGNS[name], start)
        elif name in _NAMES:
            self.emit("name", _NAMES[name], start)
        elif name in _TWO_ARGUMENTS:
            self.emit("symbol", _TWO_ARGUMENTS[name], start)
            self.argument(start)
            self.argument(start)
        elif name == "sqrt":
            self.root(start)
        elif name in _ACCENTS:
            self.accent(_ACCENTS[name], start)
        elif name in ("mathcal", "mathbb"):
            self.emit("name", _in_font(self.verbatim(start).strip(), name), start)
        elif name in _UPRIGHT:
            self.upright(start)
        elif name in _PROSE:
            text = _ESCAPE.sub(lambda m: m[2] or _ESCAPED[m[1]], self.verbatim(start))
            word = text.strip()
            self.emit(*(("name", word) if word in UNITS else ("text", text)), start)
        elif name in ("begin", "end"):
            self.environment(name, start)
        else:
            raise ParseError(f"the command \\{name} is not known", self.since(start))

    def root(self, start: int) -> None:
        self.emit("symbol", "√", start)
        if self.more() and self.source[self.position] == "[":
            while self.more() and self.tokens[-1].text != "]":
                self.item()
        self.argument(start)

    def accent(self, mark: str, start: int) -> None:
        first = len(self.tokens)
        self.argument(start)
        inside = self.tokens[first + 1 : -1]
        if not inside or inside[0].kind != "name" or (inside[1:] and inside[1].text != "_"):
            raise ParseError("an accent belongs on one letter", self.since(start))
        del self.tokens[first:]
        self.emit("name", inside[0].text + mark, start)
        self.tokens.extend(inside[1:])

    def upright(self, start: int) -> None:
        self.position += self.source.startswith("*", self.position)
        resume = self.position
        word = re.sub(r"\\[,; ]|\s", "", self.verbatim(start)).replace("\\_", "_")
        if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z]{2,})*", word):
            self.emit("name", word, start)
        else:
            self.position = resume
            self.argument(start)

    def environment(self, edge: str, start: int) -> None:
        name = self.verbatim(start)
        kind = "cases" if name == "cases" else "matrix"
        if name not in ("cases", "matrix", "pmatrix", "bmatrix"):
            raise ParseError(f"the environment {name} is not a formula", self.since(start))
        self.emit("symbol", kind if edge == "begin" else "end", start)


def _in_font(letter: str, font: str) -> str:
    """The Unicode letter in a font. Blackboard E, H, I and P are only the usual operators."""
    if font == "mathbb" and letter in "EHIP":
        return letter
    style = "SCRIPT" if font == "mathcal" else "DOUBLE-STRUCK"
    for name in (f"MATHEMATICAL {style} CAPITAL {letter}", f"{style} CAPITAL {letter}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return letter
