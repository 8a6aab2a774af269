"""A first look at a statement, to learn which names are distributions, variables and indices."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from exactropy.proving.sums.reading import notation
from exactropy.proving.sums.reading.notation import (
    COUNTERS,
    bare_names,
    binders,
    is_capital,
    labels,
    law_name,
    letter,
    listed,
    looks_like_law,
    measure_name,
    outcomes,
    spelled,
    stem,
    variable_of,
)
from exactropy.proving.sums.terms import Unreadable
from exactropy.syntax.build import ZERO
from exactropy.syntax.tree import Apply, Big, Integral, Name, Node, Relation, Subscript

_USUAL_VARIABLES = frozenset("XYUVW")
_POSITIONS = frozenset("ijklmnc")


class Signature(NamedTuple):
    """The outcomes that a distribution is written with, as in `q(z|x)`."""

    main: tuple[Node, ...]
    given: tuple[Node, ...] = ()

    @property
    def variables(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return tuple(map(variable_of, self.main)), tuple(map(variable_of, self.given))


class Vocabulary:
    """Names are held as `spelled` gives them."""

    def __init__(
        self, trees: Sequence[Node], declared: Iterable[str], reals: Iterable[str]
    ) -> None:
        self.nodes = [node for tree in trees for node in tree.walk()]
        self.trees, self.reals = trees, set(reals)
        self.shapes: dict[str, int] = {}
        self.bound = {
            spelled(n) for big in self.nodes if isinstance(big, Big) for n in binders(big)
        }
        self.bound |= {
            spelled(n.variable) for n in self.nodes if isinstance(n, Integral) and n.variable
        }
        self.scalars = {spelled(name) for tree in trees for name in _scalars(tree)}
        self.measured = {*declared, *self._measured()}
        self.variables: set[str] = set()
        self.outcomes: set[str] = set()
        self.signatures: dict[str, list[Signature]] = defaultdict(list)
        self.arities: dict[str, set[int]] = defaultdict(set)
        self.sampled: dict[str, set[str]] = defaultdict(set)
        self.followed: dict[str, str] = {}
        for node in self.nodes:
            self._note_variables(node)
        for node in self.nodes:
            self._note_probability(node)

    def _measured(self) -> Iterator[str]:
        """The names that a measure takes for distributions."""
        heads = {stem(node.head) for node in self.nodes if isinstance(node, Apply)}
        families = (name for tree in self.trees for name in bare_names(tree))
        heads |= {stem(n) for n in families if self.carried(n) and not is_capital(n)}
        if any(map(measure_name, self.nodes)):
            inside = (
                part for node in self.nodes if isinstance(node, Integral) for part in node.walk()
            )
            yield from {law_name(part.head) for part in inside if isinstance(part, Apply)} & {
                "f",
                "g",
            }
        for node in self.nodes:
            name, arguments = measure_name(node), node.arguments if isinstance(node, Apply) else ()
            if isinstance(node, Relation) and node.signs == ("~",):
                name, arguments = "KL", node.operands[1:]
            for argument in arguments if name not in ("", "I", "Hb", "h") else ():
                head = argument.head if isinstance(argument, Apply) else argument
                if not stem(head) or spelled(head) in self.scalars or letter(head) == "":
                    continue
                is_variable = is_capital(head) or letter(head) in "xyzuvw"
                if (
                    name in {*notation.DIVERGENCES, "CE"}
                    or looks_like_law(head)
                    or (head == argument and (stem(head) in heads or not is_variable))
                ):
                    yield law_name(head)

    def is_law(self, head: Node) -> bool:
        if not stem(head) or spelled(head) in self.scalars or stem(head) in self.reals:
            return False
        return (
            looks_like_law(head) or law_name(head) in self.measured or stem(head) in self.measured
        )

    def is_probability(self, node: Node) -> bool:
        """Whether `node` is written like `p(x,y)`, `P(X = 1)`, `W(y|x)` or `p_i`."""
        if isinstance(node, Subscript):
            return self.is_law(node.base) and all(map(self.is_index, listed(node.index)))
        if not isinstance(node, Apply) or measure_name(node) or notation.is_expectation(node):
            return False
        main, given = outcomes(node)
        is_conditional = "|" in node.separators and stem(node.head) not in self.reals
        return (self.is_law(node.head) or is_conditional) and all(
            map(notation.is_outcome, main + given)
        )

    def is_index(self, node: Node) -> bool:
        """Whether a subscript or an argument is an index, as opposed to a label or a number."""
        name = spelled(node)
        return name in self.bound or name in self.outcomes or name in COUNTERS

    def is_position(self, node: Node) -> bool:
        """Whether an index, as in `p(i)`, says nothing of the variable whose outcome it is."""
        return (
            isinstance(node, Name)
            and node.text in _POSITIONS
            and variable_of(node) not in self.variables
        )

    def carried(self, node: Node) -> tuple[Node, Node] | None:
        """The letter and the index of an outcome such as `x_i`."""
        if isinstance(node, Subscript) and spelled(node) not in self.bound:
            is_counted = spelled(node.index) in self.bound | COUNTERS
            return (node.base, node.index) if is_counted and stem(node.base) else None
        return None

    def _note_variables(self, node: Node) -> None:
        names: list[Node] = []
        if isinstance(node, Apply) and measure_name(node) in ("H", "ℍ", "h", "I"):
            sides = (a.operands[0] if isinstance(a, Relation) else a for a in node.arguments)
            names = [
                n
                for side in sides
                for n in listed(side)
                if is_capital(n) or letter(n) in ("x", "y", "z")
            ]
            names = [n for n in names if not self.is_law(n) and not self._is_number(n, node)]
        elif isinstance(node, Apply) and notation.is_expectation(node):
            inside = (part for argument in node.arguments for part in _unapplied(argument))
            names = [n for n in inside if is_capital(n) and not self.is_law(n)]
            names = [
                n for n in names if letter(n) in _USUAL_VARIABLES or spelled(n) not in self.scalars
            ]
        elif isinstance(node, Apply) and self.is_probability(node):
            names = [n for a in node.arguments for n in _unapplied(a) if is_capital(n)]
            names += [n for part in labels(node.head) or () for n in part]
        self.variables.update(variable_of(name) for name in names if not self.carried(name))

    def _is_number(self, name: Node, measure: Apply) -> bool:
        """A capital is a random variable, except in the binary entropy and for `P_e` and its like."""
        is_binary = spelled(measure.head) in notation.BINARY_ENTROPIES
        may_be = is_binary or looks_like_law(name) or not is_capital(name)
        return may_be and spelled(name) in self.scalars

    def _note_probability(self, node: Node) -> None:
        if isinstance(node, Relation) and node.signs == ("~",) and node not in self.trees:
            names, law = listed(node.operands[0]), node.operands[1]
            self.outcomes.update(spelled(name) for name in names if not is_capital(name))
            if self.is_law(law) and not labels(law):
                self.sampled[spelled(law)].update(map(variable_of, names))
        if not self.is_probability(node):
            return
        if isinstance(node, Subscript):
            self.arities[spelled(node.base)].add(len(listed(node.index)))
            return
        assert isinstance(node, Apply)
        main, given = outcomes(node)
        for part in main + given:
            value = (
                part.operands[-1] if isinstance(part, Relation) and part.signs == ("=",) else part
            )
            if stem(value) and not is_capital(value) and not self.carried(value):
                self.outcomes.add(spelled(value))
        if all(map(self.is_position, main + given)) and not labels(node.head):
            self.arities[law_name(node.head)].add(len(main + given))
            return
        sides = labels(node.head) or [[*map(self.named_by, side)] for side in (main, given)]
        if all(stem(name) for side in sides for name in side):
            self.signatures[law_name(node.head)].append(Signature(*map(tuple, sides)))

    def named_by(self, outcome: Node) -> Node:
        name = outcome.operands[0] if isinstance(outcome, Relation) else outcome
        return (self.carried(name) or (name,))[0]

    @cached_property
    def enumerated(self) -> set[str]:
        """The letters whose `x_i` lists an alphabet. One only seen inside logarithms is a sample."""
        weights = (
            n
            for big in self.nodes
            if isinstance(big, Big) and big.operator == "sum"
            for n in notation.outside_logs(big.body)
        )
        calls = (node for node in weights if isinstance(node, Apply) and self.is_probability(node))
        values = (
            a.operands[-1] if isinstance(a, Relation) else a
            for call in calls
            for side in outcomes(call)
            for a in side
        )
        return {spelled(found[0]) for value in values if (found := self.carried(value))}

    @cached_property
    def main_law(self) -> str:
        """The distribution that random variables follow, unless one is said to follow another."""
        laws = sorted({*self.signatures, *self.arities, *self.measured})
        usual = [law for law in ("p", "P") if law in laws]
        return (
            usual[0]
            if usual
            else laws[0]
            if len(laws) == 1 and laws != ["Pr"]
            else "p"
            if "p" not in self.scalars
            else "P"
        )

    @cached_property
    def carriers(self) -> set[str]:
        """The letters of the outcomes in `p(x_i)` and `f(x_i)`."""
        arguments = (
            a
            for node in self.nodes
            if isinstance(node, Apply) and spelled(node.head) not in notation.ELEMENTARY
            for a in node.arguments
        )
        return {
            spelled(found[0]) for found in map(self.carried, arguments) if found
        } | self.enumerated

    @cached_property
    def counters(self) -> set[str]:
        """Those of i, j and k that are a subscript somewhere."""
        scripts = (node.index for node in self.nodes if isinstance(node, Subscript))
        return {spelled(name) for script in scripts for name in listed(script)} & COUNTERS

    @cached_property
    def functions(self) -> set[str]:
        """The names that are applied to indices or to random variables."""
        return {
            spelled(node.head)
            for node in self.nodes
            if isinstance(node, Apply)
            and all(self.is_index(a) or spelled(a) in self.variables for a in node.arguments)
        }

    @cached_property
    def sets(self) -> set[str]:
        """The plain letters that `|X|` would take for an alphabet."""
        ranges = (
            n.operands[1] for n in self.nodes if isinstance(n, Relation) and n.signs == ("in",)
        )
        averaged = any(map(notation.is_expectation, self.nodes)) or any(
            isinstance(a, Relation) and "abs" in map(spelled, a.walk())
            for node in self.nodes
            if isinstance(node, Apply)
            for a in node.arguments
        )
        return {*map(spelled, ranges), "Omega", "chi", *(() if averaged else self.variables)}

    def is_vector_name(self, node: Node, by_looks: bool = False) -> bool:
        """Whether `node` names a whole distribution, by its other uses or else `by_looks`."""
        if not self.is_law(node) or self.is_probability(node):
            return False
        return by_looks or law_name(node) in {*self.measured, *self.signatures, *self.arities}

    def uses(self, head: Node) -> list[Node]:
        """Each place where `head` has indices."""
        return [
            node
            for node in self.nodes
            if (
                isinstance(node, Subscript)
                and node.base == head
                and self.is_index(listed(node.index)[0])
            )
            or (isinstance(node, Apply) and node.head == head and spelled(head) in self.functions)
        ]

    def without(self, part: Node) -> list[Node]:
        """The formulas that hold `part`, with 0 in its place."""
        return [tree.substitute({part: ZERO}) for tree in self.trees if part in tree.walk()]

    def variables_of(self, law: str) -> set[str]:
        named = {v for s in self.signatures.get(law, ()) for side in s.variables for v in side}
        return named | self.variables if law == self.main_law else named

    def signature(self, law: str) -> Signature | None:
        """How a distribution is written, if always in the same way."""
        found = {signature.variables: signature for signature in self.signatures.get(law, ())}
        return next(iter(found.values())) if len(found) == 1 else None

    def positional_variables(self, law: str) -> tuple[str, ...]:
        """The variables of a distribution that is written `p`, `p_i` or `p_{ij}`."""
        arities = self.arities.get(law, set())
        if len(arities) > 1:
            raise Unreadable(f"{law} is written with different numbers of indices")
        named = [v for s in self.signatures.get(law, ()) for side in s.variables for v in side]
        named += self.sampled.get(law, ())
        named += [variable for variable, followed in self.followed.items() if followed == law]
        if (arities or not named) and law == self.main_law:
            named += sorted(self.variables - set(self.followed))
        variables = tuple(sorted(set(named)))
        if variables and arities <= {len(variables)}:
            return variables
        if variables and law in self.signatures:
            raise Unreadable(f"it is not clear which variable the index of {law} belongs to")
        return tuple(f"{law} {k}" for k in range(max(arities, default=1)))


def _scalars(node: Node) -> Iterator[Node]:
    """The names that are used as numbers. A bare `p` in a measure or an average is not.

    Nor do `p > 0`, `p = q` and `m = (p + q)/2` tell a number from a distribution.
    """
    match node:
        case Relation((left, right), (sign,)) if stem(left):
            laws = {name for name in bare_names(right) if looks_like_law(name)}
            mixes = sign in ("=", ":=", "!=") and (len(laws) > 1 or right in laws)
            if sign == "~" or (sign in (">", ">=") and right == ZERO):
                return
            if mixes:
                yield from (name for name in _scalars_within(right) if name not in laws)
                return
    yield from _scalars_within(node)


def _scalars_within(node: Node) -> Iterator[Node]:
    if stem(node):
        yield node
    elif isinstance(node, Subscript):
        return
    elif isinstance(node, Big):
        inside = _scalars_within(node.body)
        yield from inside if node.below else (n for n in inside if not looks_like_law(n))
    elif not isinstance(node, Apply):
        for child in node.children():
            yield from _scalars(child)
    elif spelled(node.head) in notation.BINARY_ENTROPIES:
        yield from (name for argument in node.arguments for name in bare_names(argument))
    elif spelled(node.head) == "abs" and is_capital(node.arguments[0]):
        return
    elif measure_name(node) == "h":
        yield from (
            n
            for a in node.arguments
            for n in bare_names(a)
            if not is_capital(n) or looks_like_law(n)
        )
    elif not (
        measure_name(node)
        or notation.is_expectation(node)
        or spelled(node.head) in ("norm", "size")
    ):
        if spelled(node.head) in notation.ELEMENTARY or not all(
            map(notation.is_outcome, node.arguments)
        ):
            for argument in node.arguments:
                yield from _scalars_within(argument)
        else:
            yield from (a for a in node.arguments if looks_like_law(a))


def _unapplied(node: Node) -> Iterator[Node]:
    """The names in `node`, other than those of functions."""
    if stem(node):
        yield node
    else:
        for child in node.arguments if isinstance(node, Apply) else node.children():
            yield from _unapplied(child)
