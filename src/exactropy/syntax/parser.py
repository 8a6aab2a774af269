"""The one parser, for plain text and LaTeX. docs/notation.md describes the language."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeGuard

from exactropy import limits
from exactropy.errors import ParseError, Span
from exactropy.syntax.build import ONE, E, call
from exactropy.syntax.cursor import OPENING, Ambiguous, Cursor
from exactropy.syntax.lex_text import lex_text
from exactropy.syntax.notation import from_call, from_quotient
from exactropy.syntax.tokens import (
    BIG_OPERATORS,
    CLOSE_GROUP,
    OPEN_GROUP,
    OPERATOR_NAMES,
    UNITS,
    Token,
)
from exactropy.syntax.tree import (
    Add,
    Apply,
    Big,
    Cases,
    Derivative,
    Div,
    Dots,
    Integral,
    Items,
    Log,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Power,
    Prime,
    Quantity,
    Range,
    Relation,
    Subscript,
    Text,
)

_COMPARISONS = ["=", "!=", "<", "<=", ">", ">=", "≈", ":=", "in", "notin", "~", "∝", "->", "⊥"]
BINDING_POWER = {"<=>": 1, "=>": 1, "or": 2, "and": 3, **dict.fromkeys(_COMPARISONS, 4)}
_SEPARATORS = (",", ";", ":", "|", "||")
_FENCES = {"|": ("|", "abs"), "||": ("||", "norm"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}
_STARTS = OPENING | {"frac", "binom", "√", "∂", "⌊", "⌈", "...", "cases", "matrix"}
_LOG = re.compile(r"log([0-9]+)")
_MOST_DOUBTS = 3


def parse(source: str, *, latex: bool | None = None) -> Node:
    """The tree of `source`, which is taken for LaTeX if it has a backslash or a dollar sign."""
    return _Parser(source, latex, ()).whole()


def readings(source: str, *, latex: bool | None = None) -> list[Node]:
    """Every tree that `source` may stand for: two for `1/2a`, and for most formulas one."""

    def following(choices: tuple[bool, ...]) -> list[Node]:
        try:
            return [_Parser(source, latex, choices).whole()]
        except Ambiguous:
            if len(choices) == _MOST_DOUBTS:
                raise
            return following((*choices, True)) + following((*choices, False))

    return following(())


def _lex(source: str, latex: bool) -> list[Token]:
    if not latex:
        return lex_text(source)
    from exactropy.syntax.lex_latex import lex_latex

    return lex_latex(source)


class _Parser(Cursor):
    def __init__(self, source: str, latex: bool | None, choices: tuple[bool, ...]) -> None:
        unquoted = re.sub(r'"[^"]*"', "", source)
        self.latex = ("\\" in unquoted or "$" in unquoted) if latex is None else latex
        super().__init__(source, _lex(source, self.latex), choices)
        self.depth = 0
        self.fence = ""
        self.integrals = 0

    def whole(self) -> Node:
        start = self.token.span
        node = _joined(*self.separated())
        if self.token.kind != "end":
            raise self.unexpected()
        return node if node.span else self.placed(node, start)

    def separated(self) -> tuple[list[Node], list[str]]:
        """Expressions, and the commas, semicolons and bars between them."""
        outer, self.fence = self.fence, ""
        nodes, separators = [self.relation()], []
        while separator := self.accept(*_SEPARATORS):
            separators.append(separator.text)
            nodes.append(self.relation())
        self.fence = outer
        return nodes, separators

    def relation(self, floor: int = 0) -> Node:
        start = self.token.span
        node = self.sum()
        if self.accept(".."):
            node = self.placed(Range(node, self.sum()), start)
        elif self.token.kind == "name" and self.token.text in UNITS:
            node = self.placed(Quantity(node, UNITS[self.advance().text]), start)
        while (power := BINDING_POWER.get(self.symbol, 0)) > floor:
            operands, signs = [node], []
            while BINDING_POWER.get(self.symbol) == power:
                signs.append(self.advance())
                operands.append(self.relation(power))
            texts, spans = tuple(s.text for s in signs), tuple(s.span for s in signs)
            node = self.placed(Relation(tuple(operands), texts, spans), start)
        return node

    def sum(self) -> Node:
        start = self.token.span
        terms = [self.signed(self.term)]
        while self.symbol in ("+", "-"):
            terms.append(self.signed(self.term))
        return terms[0] if len(terms) == 1 else self.placed(Add(tuple(terms)), start)

    def signed(self, operand: Callable[[], Node]) -> Node:
        start, negative = self.token.span, False
        while sign := self.accept("+", "-"):
            negative ^= sign.text == "-"
        return self.placed(Neg(operand()), start) if negative else operand()

    def term(self) -> Node:
        start = self.token.span
        factors = [self.factor()]
        slashes = 0
        while True:
            if self.accept("*"):
                factors.append(self.signed(self.factor))
                slashes = 0
            elif self.accept("/"):
                limits.NESTING.enforce(slashes := slashes + 1, self.token.span)
                factors.append(self.quotient(factors.pop()))
            elif not self.starts_factor():
                return self.product(factors, start)
            elif self.token.kind == "number" and _ends_in_digit(factors[-1]):
                raise ParseError("a sign or a comma is missing before this", self.token.span)
            else:
                factors.append(self.factor())

    def product(self, factors: list[Node], start: Span) -> Node:
        return factors[0] if len(factors) == 1 else self.placed(Mul(tuple(factors)), start)

    def quotient(self, numerator: Node) -> Node:
        """What follows a slash. `1/2 H(X)` halves H(X), but authors differ over `1/2a`."""
        start = numerator.span or self.token.span
        denominator = self.signed(self.factor)
        if self.starts_factor() and not self.at_operator():
            is_fraction = isinstance(numerator, Number) and isinstance(denominator, Number)
            doubt = "it is not clear where the denominator ends"
            if not (is_fraction and self.at_call()) and self.either(doubt, start):
                denominator = Mul((denominator, self.juxtaposed()))
        derivative = from_quotient(numerator, denominator)
        return self.placed(derivative or Div(numerator, denominator), start)

    def juxtaposed(self) -> Node:
        """Factors side by side, up to the next operator: the reach of `\\log`."""
        start = self.token.span
        factors = [self.factor()]
        while self.starts_factor() and not self.at_operator():
            if self.token.kind == "number" and _ends_in_digit(factors[-1]):
                break
            factors.append(self.factor())
        return self.product(factors, start)

    def starts_factor(self) -> bool:
        kind, text, _ = self.token
        if kind == "name":
            return text not in UNITS and not (self.integrals and self.at_differential())
        if kind == "symbol" and text in ("|", "||"):
            return text != self.fence and self.is_paired()
        return kind == "number" or (kind == "symbol" and text in _STARTS)

    def at_operator(self) -> bool:
        kind, text, _ = self.token
        return kind == "name" and bool(
            text in OPERATOR_NAMES or text in BIG_OPERATORS or text == "int" or _LOG.fullmatch(text)
        )

    def at_call(self) -> bool:
        name = self.token.text
        return self.token.kind == "name" and name[0].isupper() and self.peek().text in ("(", "[")

    def at_differential(self) -> bool:
        if self.token.text == "d":
            return self.peek().kind == "name"
        return not self.latex and bool(re.fullmatch("d[a-z]", self.token.text))

    def factor(self) -> Node:
        start = self.token.span
        outer = self.depth
        node, bracketed = None, self.symbol in ("(", "[", "{")
        while True:
            self.depth += 1
            limits.NESTING.enforce(self.depth, self.token.span)
            if node is None:
                node = self.primary()
                node = _sealed(node) if bracketed and self.symbol in ("^", "!") else node
            elif longer := self.postfix(node, callable_=not bracketed and _is_named(node)):
                node = self.placed(longer, start)
            else:
                self.depth = outer
                return node

    def postfix(self, node: Node, callable_: bool) -> Node | None:
        if self.accept("_"):
            return Subscript(node, self.script())
        if self.accept("^"):
            exponent = self.exponent()
            return replace(exponent, base=node) if _is_prime(exponent) else Power(node, exponent)
        if self.accept("'"):
            return Prime(node.base, node.order + 1) if isinstance(node, Prime) else Prime(node)
        if self.accept("!"):
            return Apply(Name("factorial"), (node,), brackets="!")
        if isinstance(node, Number) and self.accept("%"):
            return Div(node, Number("100"))
        if callable_ and self.symbol in ("(", "["):
            return from_call(self.application(node))
        return None

    def application(self, head: Node) -> Apply:
        opening = self.advance()
        arguments, separators = self.separated()
        closing = self.close(opening, {"(": ")", "[": "]", "{": "}"}[opening.text])
        signs = tuple(";" if sign == ":" else sign for sign in separators)
        return Apply(head, tuple(arguments), signs, opening.text + closing)

    def script(self) -> Node:
        """A subscript, or a script of a big operator: one group, number or name."""
        if self.token.kind == "name":
            token = self.advance()
            return Name(token.text, span=token.span)
        return self.primary()

    def exponent(self) -> Node:
        if self.symbol != OPEN_GROUP:
            return self.signed(self.factor)
        if self.peek().text not in ("*", "'"):
            return self.primary()
        opening, marks = self.advance(), ""
        while mark := self.accept("*", "'"):
            marks += mark.text
        self.close(opening, CLOSE_GROUP)
        return Name(marks) if "*" in marks else Prime(Name(""), len(marks))

    def scripts(self) -> tuple[Node | None, Node | None]:
        found: dict[str, Node] = {}
        while self.symbol not in found and (mark := self.accept("_", "^")):
            found[mark.text] = self.signed(self.script)
        return found.get("_"), found.get("^")

    def primary(self) -> Node:
        kind, text, span = self.token
        if kind == "number":
            self.advance()
            return Number(text, span=span)
        if kind == "text":
            self.advance()
            return Text(text, span=span)
        if kind == "name":
            return self.placed(self.named(), span)
        if text in OPENING:
            return self.bracketed()
        if text in _STARTS or text in _FENCES:
            return self.placed(self.construct(self.advance()), span)
        raise self.unexpected()

    def bracketed(self) -> Node:
        opening = self.advance()
        closers = {"(": ")]", "[": "])", "{": "}", OPEN_GROUP: CLOSE_GROUP}[opening.text]
        inside = _joined(*self.separated())
        is_list = isinstance(inside, Items) and not inside.brackets
        items = inside.items if isinstance(inside, Items) and is_list else (inside,)
        brackets = opening.text + self.close(opening, *closers[: 2 if len(items) == 2 else 1])
        is_row = brackets == "[]" and isinstance(inside, Items)
        if opening.text != OPEN_GROUP and (is_list or is_row or brackets == "{}"):
            return self.placed(Items(items, brackets), opening.span)
        return inside if inside.span else self.placed(inside, opening.span)

    def construct(self, token: Token) -> Node:
        if token.text in _FENCES:
            closing, function = _FENCES[token.text]
            outer, self.fence = self.fence, closing
            inside = self.sum()
            self.fence = outer
            self.close(token, closing)
            return call(function, inside)
        match token.text:
            case "frac":
                return self.fraction(self.primary(), self.primary())
            case "binom":
                return call("binomial", self.primary(), self.primary())
            case "√" if self.symbol == "[":
                index = self.primary()
                return Power(self.primary(), Div(ONE, index))
            case "√":
                return call("sqrt", self.primary())
            case "∂":
                return self.differential()
            case "...":
                return Dots()
        return self.environment(token)

    def fraction(self, numerator: Node, denominator: Node) -> Node:
        derivative = from_quotient(numerator, denominator)
        if derivative and derivative.body == Mul(()):
            return Derivative(self.term(), derivative.variables, derivative.partial)
        return derivative or Div(numerator, denominator)

    def differential(self) -> Node:
        mark: Node = Power(Name("∂"), self.script()) if self.accept("^") else Name("∂")
        return Mul((mark, self.factor())) if self.starts_factor() else mark

    def environment(self, opening: Token) -> Node:
        rows: list[list[Node]] = []
        while not self.accept("end"):
            rows.append([self.cell()])
            while self.accept("&"):
                rows[-1].append(self.cell())
            if self.symbol != "end":
                self.close(opening, "\\\\")
        if opening.text == "matrix":
            return Items(tuple(Items(tuple(row), "[]") for row in rows), "[]")
        if any(len(row) != 2 for row in rows):
            raise ParseError("each case needs a value and a condition", opening.span)
        return Cases(tuple(row[0] for row in rows), tuple(row[1] for row in rows))

    def cell(self) -> Node:
        if self.token.kind == "text" and self.token.text.strip() in ("if", "for", "when"):
            self.advance()
        node = self.relation()
        self.accept(",")
        is_rest = isinstance(node, Text) and node.text.strip() in ("otherwise", "else")
        return Name("otherwise") if is_rest else node

    def named(self) -> Node:
        is_operator, name = self.at_operator(), self.advance().text
        if name == "inf" and self.symbol != "_":
            return Name("oo")
        if not is_operator or (name in BIG_OPERATORS | {"int"} and self.is_plain_call(name)):
            return Name(name)
        if name in ("max", "min") and self.symbol == "{":
            return self.application(Name(name))
        if name == "int":
            return self.integral()
        if name in BIG_OPERATORS:
            below, above = self.scripts()
            return Big(name, self.signed(self.term), below, above)
        return self.function(name)

    def is_plain_call(self, name: str) -> bool:
        return self.symbol in ("(", "[") and (not self.latex or name in ("max", "min"))

    def integral(self) -> Node:
        lower, upper = self.scripts()
        self.integrals += 1
        body = ONE if self.at_differential() else self.sum()
        self.integrals -= 1
        if not self.at_differential():
            raise ParseError("this integral needs its differential, such as dx", self.token.span)
        mark = self.advance().text
        return Integral(body, Name(mark[1:] or self.advance().text), lower, upper)

    def function(self, name: str) -> Node:
        """`log`, `exp` and the like, with or without brackets around the argument."""
        start = self.token.span
        base, power = self.scripts()
        if digits := _LOG.fullmatch(name):
            name, base = "log", Number(digits[1])
        if base and name != "log":
            raise ParseError(f"{name} takes no subscript", start)
        argument = self.function_argument()
        if name == "log" and not base and isinstance(argument, Items) and len(argument.items) == 2:
            argument, base = argument.items
        is_log = name in ("log", "ln")
        node = Log(argument, E if name == "ln" else base) if is_log else call(name, argument)
        return Power(node, power) if power else node

    def function_argument(self) -> Node:
        start = self.token.span
        if self.symbol not in ("(", "["):
            argument = self.signed(self.juxtaposed)
            if self.symbol == "/" and self.peek().text not in OPERATOR_NAMES:
                doubt = "it is not clear whether the division is inside the function"
                if argument == ONE or self.either(doubt, start):
                    self.advance()
                    return self.quotient(argument)
            return argument
        argument = self.primary()
        doubt = "it is not clear where the function's argument ends"
        if not (self.latex and self.symbol in ("^", "(") and self.either(doubt, start)):
            return argument
        if self.accept("^"):
            return Power(_sealed(argument), self.exponent())
        return Mul((argument, self.juxtaposed()))


def _sealed(node: Node) -> Node:
    """Keep `(a(b))^2` from being taken for `a(b)^2`, should `a(b)` prove to be a product."""
    return Mul((node,), span=node.span) if isinstance(node, Apply) else node


def _joined(nodes: list[Node], separators: list[str]) -> Node:
    """A bare list; where `|`, `;` or `:` divide it, a relation between lists."""
    for i, sign in enumerate(separators):
        if sign != ",":
            limits.NESTING.enforce(sum(s != "," for s in separators), nodes[i].span)
            left = _joined(nodes[: i + 1], separators[:i])
            return Relation((left, _joined(nodes[i + 1 :], separators[i + 1 :])), (sign,))
    return Items(tuple(nodes), "") if separators else nodes[0]


def _is_named(node: Node) -> bool:
    """Whether a bracket after `node` may hold arguments, as after `f`, `f_1`, `f'` or `f^*`."""
    while isinstance(node, Subscript | Prime | Power):
        node = node.base
    return isinstance(node, Name)


def _is_prime(node: Node) -> TypeGuard[Prime]:
    return isinstance(node, Prime) and node.base == Name("")


def _ends_in_digit(node: Node) -> bool:
    return node.span is not None and node.span.source[node.span.end - 1].isdigit()
