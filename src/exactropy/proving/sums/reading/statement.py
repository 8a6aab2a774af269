"""A claim and its assumptions, read together."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from exactropy.errors import ExactropyError
from exactropy.proving.linear.forms import Information, members
from exactropy.proving.linear.reading import vocabulary as linear
from exactropy.proving.linear.reading.dependence import read_dependence
from exactropy.proving.linear.reading.idioms import standardised
from exactropy.proving.linear.structures import Network
from exactropy.proving.sums.algebra.normal_form import Independence
from exactropy.proving.sums.reading import probabilities, summing
from exactropy.proving.sums.reading.alphabets import Alphabet, Extent
from exactropy.proving.sums.reading.definitions import Definition, definition_in
from exactropy.proving.sums.reading.doubts import doubts, guesses
from exactropy.proving.sums.reading.idioms import in_one_case, regularised
from exactropy.proving.sums.reading.notation import law_name, listed, spelled, stem
from exactropy.proving.sums.reading.reader import Reader, Scope
from exactropy.proving.sums.reading.vocabulary import Vocabulary
from exactropy.proving.sums.terms import Comparison, Size, Total, Unreadable
from exactropy.syntax.build import ONE, ZERO, relate
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Apply, Dots, Items, Name, Node, Range, Relation

_DECLARATIONS = ("distribution", "real", "convex", "concave", "uniform", "positive")
_STRUCTURES = ("independent", "pairwise_independent", "markov", "network")


class Assumption(NamedTuple):
    """A comparison that holds for all its free indices, and the statement that says so."""

    comparison: Comparison
    source: Node


@dataclass(frozen=True)
class Statement:
    """`laws` gives the alphabet of each variable of each distribution. `shapes` is 1 for a convex
    function and -1 for a concave one. `settled` are the assumptions that reading has used up."""

    claim: Comparison
    written: Relation
    base: Node
    assumptions: tuple[Assumption, ...]
    independences: Mapping[Independence, Node]
    alphabets: Mapping[str, Alphabet]
    laws: Mapping[str, Mapping[str, str]]
    subscripted: frozenset[str]
    carriers: frozenset[str]
    shapes: Mapping[str, int]
    settled: tuple[Node, ...]
    doubts: tuple[str, ...]
    guesses: tuple[str, ...]
    may_average: bool


def read_statement(
    claim: Relation, given: Sequence[Node], base: Node, averaged: bool = False
) -> Statement:
    """Read one link of a claim. An assumption that cannot be read is left out, with a doubt.

    Where `averaged`, a divergence between conditional distributions is averaged over the condition.
    """
    regular, *trees = in_one_case([regularised(standardised(tree)) for tree in (claim, *given)])
    parts = [
        (part, source)
        for tree, source in zip(trees, given, strict=True)
        for part in _conjuncts(tree)
    ]
    left_out: list[str] = []
    while True:
        reading = _Reading(regular, parts, base, averaged)
        try:
            return replace(found := reading.statement(claim), doubts=(*left_out, *found.doubts))
        except ExactropyError:
            if reading.current is None:
                raise
            left_out.append(f"the assumption {to_text(reading.current[1])} could not be used")
            parts.remove(reading.current)


def _conjuncts(node: Node) -> Iterator[Node]:
    """The statements in a list. In `p, q > 0` and `0 < a, b < 1` the names share a range."""
    match node:
        case Relation(parts, ("and", *_)):
            yield from (found for part in parts for found in _conjuncts(part))
        case Items((*names, Relation((last, bound), (sign,))), "") if (
            all(map(stem, names)) and sign != "~"
        ):
            yield from (relate(name, sign, bound) for name in (*names, last))
        case Items((Relation((low, first), (a,)), *names, Relation((last, high), (b,))), "") if (
            {a, b} <= {"<", "<="} and not stem(low) and not stem(high) and all(map(stem, names))
        ):
            yield from (Relation((low, name, high), (a, b)) for name in (first, *names, last))
        case Items(parts, ""):
            yield from (found for part in parts for found in _conjuncts(part))
        case Relation((first, second, _, *_), signs) if set(signs) <= {"=", ":="}:
            yield from (relate(first, "=", other) for other in (second, *node.operands[2:]))
        case _:
            yield node


def _called(node: Node) -> str:
    return spelled(node.head) if isinstance(node, Apply) else ""


def _is_structure(node: Node) -> bool:
    signs = {sign for part in node.walk() if isinstance(part, Relation) for sign in part.signs}
    return _called(node) in _STRUCTURES or bool(signs & {"->", "⊥"})


class _Reading:
    """One attempt at a statement. `current` is the assumption in hand, should reading it fail."""

    def __init__(
        self, claim: Node, parts: list[tuple[Node, Node]], base: Node, averaged: bool
    ) -> None:
        self.current: tuple[Node, Node] | None = None
        self.assumptions: list[Assumption] = []
        self.independences: dict[Independence, Node] = {}
        self.settled: list[Node] = []
        self.claim, self.parts = claim, parts
        formulas = [p for p, _ in parts if _called(p) not in _DECLARATIONS and not _is_structure(p)]
        self.sources: dict[Node, Node] = dict(parts)
        vocabulary = Vocabulary(
            [claim, *formulas], self._declared("distribution"), self._declared("real")
        )
        vocabulary.shapes = dict.fromkeys(self._declared("convex"), 1) | dict.fromkeys(
            self._declared("concave"), -1
        )
        self.reader = Reader(vocabulary, base, averaged)

    def _declared(self, kind: str) -> list[str]:
        calls = (
            part for part, _ in self.parts if isinstance(part, Apply) and _called(part) == kind
        )
        return [spelled(name) for found in calls for name in found.arguments]

    def statement(self, written: Relation) -> Statement:
        reader = self.reader
        remaining = self.parts
        for step in (self._declare, self._depend, self._define):
            remaining = [part for part in remaining if not self._attempt(step, part)]
        self.current = None
        (claim,) = reader.comparisons(self.claim, Scope()) or [None]
        if claim is None:
            raise Unreadable("a side is infinite")
        for part in remaining:
            self._attempt(self._assume, part)
        self.current = None
        for definition in list(reader.expanded.values()):
            self._normalise(definition)
        self.assumptions += [Assumption(comparison, written) for comparison in reader.implied]
        resolve = reader.alphabets.resolver()
        comparisons = [resolve(c) for c in (claim, *(a.comparison for a in self.assumptions))]
        claim, *assumed = (c for c in comparisons if isinstance(c, Comparison))
        root = reader.alphabets.root
        return Statement(
            claim,
            written,
            reader.base,
            tuple(Assumption(c, a.source) for c, a in zip(assumed, self.assumptions, strict=True)),
            self.independences,
            resolve.alphabets,
            {law: {v: root(v) for v in sorted(found)} for law, found in reader.laws.items()},
            frozenset(reader.vocabulary.arities),
            frozenset(reader.vocabulary.carriers),
            reader.vocabulary.shapes,
            tuple(
                dict.fromkeys(
                    [*self.settled, *(self.sources[d.source] for d in reader.expanded.values())]
                )
            ),
            (*reader.doubts, *doubts(comparisons, resolve.alphabets)),
            (*reader.guesses, *guesses(claim, reader.laws, reader.vocabulary)),
            reader.may_average,
        )

    def _attempt(self, step: Callable[[Node, Node], bool], part: tuple[Node, Node]) -> bool:
        self.current = part
        return step(*part)

    def _declare(self, node: Node, source: Node) -> bool:
        reader = self.reader
        match node:
            case Apply(Name("distribution" | "real" | "convex" | "concave")):
                pass
            case Apply(Name("uniform"), names):
                for name in names:
                    is_law = reader.vocabulary.is_law(name)
                    law = spelled(name) if is_law else probabilities.law_of(reader, [spelled(name)])
                    variables = (
                        reader.vocabulary.positional_variables(law) if is_law else [spelled(name)]
                    )
                    if len(variables) > 1:
                        raise Unreadable("a joint distribution is uniform")
                    reader.uniform.add((law, variables[0]))
            case Relation((Name(variable), law), ("~",)) if reader.vocabulary.is_law(law):
                reader.vocabulary.followed[variable[0].upper() + variable[1:]] = law_name(law)
            case Relation((Apply(Name("abs" | "size")) as size, count), ("=",)) | Relation(
                (count, Apply(Name("abs" | "size")) as size), ("=",)
            ) if isinstance(found := reader.read(size, Scope()), Size):
                reader.alphabets.limit(
                    found.alphabet, Extent(None, summing.count(reader, count, Scope()))
                )
            case Relation((names, Range() | Items((*_, Dots(), _), "{}") as domain), ("in" | "=",)):
                if not all(map(reader.vocabulary.is_index, listed(names))):
                    raise Unreadable("a number is said to be whole")
                indices = [reader.index(name, Scope()) for name in listed(names)]
                summing.read_domain(reader, domain, indices, Scope())
            case _:
                return False
        self.settled.append(source)
        return True

    def _depend(self, node: Node, source: Node) -> bool:
        """Independences, Markov chains and factorisations, as the linear prover reads them."""
        is_factorisation = (
            isinstance(node, Relation)
            and isinstance(node.operands[0], Apply)
            and self.reader.vocabulary.is_probability(node.operands[0])
            and all(stem(n) for n in node.operands[0].arguments)
        )
        if not (_is_structure(node) or is_factorisation):
            return False
        names = linear.Vocabulary([node])
        try:
            found = read_dependence(node, names) or []
        except ExactropyError:
            if is_factorisation:
                return False
            raise
        if is_factorisation and not found:
            return False
        if not found or not all(isinstance(part, Network | Information) for part in found):
            raise Unreadable("a variable is a function of others")
        for part in found:
            for sets in [part] if isinstance(part, Information) else part.definition():
                left, right, given = (
                    frozenset(
                        spelled(names.variables[bit.bit_length() - 1]) for bit in members(group)
                    )
                    for group in sets
                )
                if left & right or (left | right) & given:
                    raise Unreadable("the groups of an independence overlap")
                law = probabilities.law_of(self.reader, left | right | given)
                for variable in left | right | given:
                    self.reader.laws.setdefault(law, {})[variable] = self.reader.alphabets.root(
                        variable
                    )
                self.independences[Independence(law, left, right, given)] = source
        return True

    def _define(self, node: Node, source: Node) -> bool:
        definition = definition_in(node, self.reader.vocabulary)
        if definition is None or definition.use.key in self.reader.definitions:
            return False
        self.reader.definitions[definition.use.key] = definition
        return True

    def _assume(self, node: Node, source: Node) -> bool:
        match node:
            case Apply(Name("positive"), names):
                return all(self._assume(self._positivity(name), source) for name in names)
            case Relation((_, Name("ℝ" | "R" | "Reals")), ("in",)):
                return True
        found = self.reader.comparisons(node, Scope())
        self.assumptions += [Assumption(comparison, source) for comparison in found]
        return True

    def _positivity(self, name: Node) -> Node:
        """`a_i > 0` for the first use of the family `a`, and `a > 0` if it is none."""
        vocabulary = self.reader.vocabulary
        uses = () if vocabulary.is_law(name) else vocabulary.uses(name)
        return relate(next(iter(uses), name), ">", ZERO)

    def _normalise(self, definition: Definition) -> None:
        """A distribution that is given by a formula is a distribution all the same."""
        reader, head = self.reader, definition.use.head
        is_followed = reader.vocabulary.variables and law_name(head) == reader.vocabulary.main_law
        if not (
            law_name(head) in reader.vocabulary.measured or is_followed
        ) or not reader.vocabulary.is_law(head):
            return
        written = definition.left if isinstance(definition.left, Apply) else head
        point, scope = probabilities.support(reader, written, Scope())
        mass, source = reader.read(written, scope), self.sources[definition.source]
        total = probabilities.bind(reader, Total(tuple(s.index for s in point if s.index), mass))
        self.assumptions += [
            Assumption(Comparison(total, "=", ONE), source),
            Assumption(Comparison(mass, ">=", ZERO), source),
        ]
