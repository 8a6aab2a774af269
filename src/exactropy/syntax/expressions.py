"""Precedence, juxtaposition and brackets: the grammar below named operators such as `sum`."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TypeGuard

from exactropy import limits
from exactropy.errors import ParseError, Span
from exactropy.syntax import notation
from exactropy.syntax.build import ONE, call
from exactropy.syntax.cursor import Cursor
from exactropy.syntax.environments import read_environment
from exactropy.syntax.tokens import (
    BIG_OPERATORS,
    CLOSE_GROUP,
    OPEN_GROUP,
    OPENING,
    OPERATOR_NAMES,
    UNITS,
    Token,
)
from exactropy.syntax.tree import (
    Add,
    Apply,
    Derivative,
    Div,
    Dots,
    Items,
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
_CALLED_WITH_BRACES = {"P", "E", "H", "I", "Var"}
INTEGRALS = ("int", "iint")
BASED_LOG = re.compile(r"log([0-9]+)")


class Expressions(Cursor):
    def __init__(
        self, source: str, tokens: list[Token], liberties: Collection[str] | None, *, latex: bool
    ) -> None:
        super().__init__(source, tokens, liberties)
        self.latex = latex
        self.depth = 0
        self.fence = ""
        self.integrals = 0
        self.has_partials = False

    def whole(self) -> Node:
        start = self.token.span
        node = notation.joined(*self.separated())
        if self.token.kind != "end":
            raise self.unexpected()
        if self.has_partials and any(n in (Name("∂"), Mul(())) for n in node.walk()):
            raise ParseError("a ∂ stands outside a derivative", start)
        return node if node.span else self.placed(node, start)

    def separated(self) -> tuple[list[Node], list[str]]:
        """Expressions, and the commas, semicolons and bars between them."""
        outer, self.fence, self.integrals = (self.fence, self.integrals), "", 0
        nodes, separators = [self.relation()], []
        while separator := self.accept(*_SEPARATORS):
            separators.append(separator.text)
            nodes.append(self.relation())
        self.fence, self.integrals = outer
        return notation.with_commas_at_dots(nodes, separators)

    def relation(self, floor: int = 0) -> Node:
        start = self.token.span
        node = self.sum()
        if self.symbol == "⊕":
            operands = [node]
            while self.accept("⊕"):
                operands.append(self.sum())
            node = self.placed(call("xor", *operands), start)
        if self.accept("mod"):
            node = self.placed(call("mod", node, self.factor()), start)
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
            elif self.at_mixed_number(factors[-1]) and self.takes("a mixed number"):
                factors.append(Add((factors.pop(), self.factor())))
            else:
                factors.append(self.factor())

    def at_mixed_number(self, whole: Node) -> bool:
        if self.symbol != "frac" or not isinstance(whole, Number):
            return False
        return self.peek(2).kind == self.peek(5).kind == "number" and whole.text.isdigit()

    def product(self, factors: list[Node], start: Span) -> Node:
        return factors[0] if len(factors) == 1 else self.placed(Mul(tuple(factors)), start)

    def quotient(self, numerator: Node) -> Node:
        """What follows a slash. `1/2 H(X)` halves H(X), but authors differ over `1/2a`."""
        start = numerator.span or self.token.span
        denominator = self.signed(self.factor)
        if self.at_plain_factor():
            is_fraction = isinstance(numerator, Number) and isinstance(denominator, Number)
            doubt = "it is not clear where the denominator ends"
            if not (is_fraction and self.at_call()) and self.either(doubt, start):
                denominator = Mul((denominator, self.juxtaposed()))
        return self.placed(notation.quotient(numerator, denominator), start)

    def juxtaposed(self, first: Node | None = None) -> Node:
        """Factors side by side, up to the next operator: the reach of `\\log`."""
        factors = [first or self.factor()]
        while self.at_plain_factor():
            if self.token.kind == "number" and _ends_in_digit(factors[-1]):
                break
            factors.append(self.factor())
        return self.product(factors, factors[0].span or self.token.span)

    def at_plain_factor(self) -> bool:
        return self.starts_factor() and not self.at_operator()

    def starts_factor(self) -> bool:
        kind, text, _ = self.token
        if kind == "name":
            return text not in UNITS and not (self.integrals and self.at_differential())
        if kind == "symbol" and text in ("|", "||"):
            return text != self.fence and self.is_paired()
        return kind == "number" or (kind == "symbol" and text in _STARTS)

    def at_operator(self, ahead: int = 0) -> bool:
        kind, text, _ = self.peek(ahead)
        return kind == "name" and bool(
            text in OPERATOR_NAMES
            or text in BIG_OPERATORS
            or text in INTEGRALS
            or BASED_LOG.fullmatch(text)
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
                node = notation.sealed(node) if bracketed and self.symbol in ("^", "!") else node
            elif longer := self.postfix(node, "" if bracketed else notation.root_name(node)):
                node = self.placed(longer, start)
            else:
                self.depth = outer
                return node

    def postfix(self, node: Node, name: str) -> Node | None:
        """`node` with what is attached to it. Only what has a `name` can take arguments."""
        if side := self.side_of_limit():
            return Power(node, side)
        if self.accept("_"):
            return notation.from_subscript(node, self.script())
        if self.accept("^"):
            is_index = name not in ("", "e") and self.at_upper_index()
            exponent = self.exponent()
            if is_index:
                return Subscript(node, exponent)
            return replace(exponent, base=node) if _is_prime(exponent) else Power(node, exponent)
        if self.accept("'"):
            return Prime(node.base, node.order + 1) if isinstance(node, Prime) else Prime(node)
        if self.accept("!"):
            return Apply(Name("factorial"), (node,), brackets="!")
        if isinstance(node, Number) and self.accept("%"):
            return Div(node, Number("100"))
        if self.symbol == "{" and name in _CALLED_WITH_BRACES:
            return self.application(node)
        if name and self.symbol in ("(", "["):
            return notation.from_call(self.application(node))
        return None

    def side_of_limit(self) -> Name | None:
        """The sign in `x -> 0^+`, `x -> 0^{+}` or `x -> 0+`, where the script of a limit ends."""
        if self.symbol not in ("^", "+", "-"):
            return None
        length = 1 if self.symbol != "^" else 4 if self.peek().text == OPEN_GROUP else 2
        sign = self.peek(length // 2).text
        if sign not in ("+", "-") or self.peek(length).text != CLOSE_GROUP:
            return None
        if all(self.peek(-back).text != "->" for back in range(2, 12)):
            return None
        for _ in range(length):
            self.advance()
        return Name(sign)

    def at_upper_index(self) -> bool:
        """`x^{(i)}` is the i-th x, and `x^{(t+1)}` may be."""
        if not self.latex or self.symbol != OPEN_GROUP or self.peek().text != "(":
            return False
        if (self.peek(3).text, self.peek(4).text) == (")", CLOSE_GROUP):
            return True
        is_step = (self.peek(4).text, self.peek(5).text, self.peek(6).text) == (
            "1",
            ")",
            CLOSE_GROUP,
        )
        return is_step and self.takes("an index stands above")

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
        is_single = self.symbol == OPEN_GROUP and self.peek(2).text == CLOSE_GROUP
        if is_single and self.peek().text in ("max", "min", "*", "+", "-"):
            _, label, _ = self.advance(), self.advance(), self.advance()
            return Name(label.text, span=label.span)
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
        is_matrix, is_row = self.symbol == "matrix", self.at_row(opening)
        nodes, separators = self.separated()
        inside = (opening.text == "{" and notation.pairs(nodes, separators)) or notation.joined(
            nodes, separators
        )
        if opening.text == OPEN_GROUP and (infix := self.accept("over", "choose")):
            below = self.sum()
            is_fraction = infix.text == "over"
            inside = (
                notation.quotient(inside, below) if is_fraction else call("binomial", inside, below)
            )
        is_list = isinstance(inside, Items) and not inside.brackets
        items = inside.items if isinstance(inside, Items) and is_list else (inside,)
        brackets = opening.text + self.close(opening, *closers[: 2 if len(items) == 2 else 1])
        is_row |= brackets == "[]" and isinstance(inside, Items) and not is_matrix
        is_set = brackets == "{}" and not (self.latex and notation.is_compound(inside))
        if opening.text != OPEN_GROUP and (is_list or is_row or is_set):
            return self.placed(notation.from_list(items, brackets), opening.span)
        return inside if inside.span else self.placed(inside, opening.span)

    def at_row(self, opening: Token) -> bool:
        """Whether the square bracket just opened starts a row, as both do in `[[1], [2]]`."""
        before = self.peek(-2).text
        if self.latex or opening.text != "[" or before not in ("[", ","):
            return False
        after = self.peek(sum(1 for _ in self.ahead()) + 1).text
        return after in ("]", ",") and (before == "[" or self.peek(-3).text == "]")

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
        return read_environment(self, token, self.relation)

    def fraction(self, numerator: Node, denominator: Node) -> Node:
        derivative = notation.from_quotient(numerator, denominator, stacked=True)
        if derivative and derivative.body == Mul(()):
            return Derivative(self.term(), derivative.variables, derivative.partial)
        return derivative or Div(numerator, denominator)

    def differential(self) -> Node:
        self.has_partials = True
        mark: Node = Power(Name("∂"), self.script()) if self.accept("^") else Name("∂")
        return Mul((mark, self.factor())) if self.starts_factor() else mark

    @abstractmethod
    def named(self) -> Node:
        """What starts with a name: the name itself, or an operator with its operand."""


def _is_prime(node: Node) -> TypeGuard[Prime]:
    return isinstance(node, Prime) and node.base == Name("")


def _ends_in_digit(node: Node) -> bool:
    return node.span is not None and node.span.source[node.span.end - 1].isdigit()
