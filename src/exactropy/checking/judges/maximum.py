"""Judging the final numbers of a maximum-entropy problem, by solving the problem."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from exactropy.checking.context.facts import Definition, Fact, Optimum, Values, head_of
from exactropy.checking.context.families import members_of
from exactropy.checking.context.masses import entries
from exactropy.checking.context.symbols import is_closed, is_elementary, stem, stems, terms_of
from exactropy.checking.judges.calculus import differentiated
from exactropy.checking.judges.concrete import evaluate
from exactropy.checking.judges.model import Model
from exactropy.checking.judges.question import Outcome, Question
from exactropy.checking.judges.spelling import unstarred
from exactropy.distributions.finite import Distribution
from exactropy.distributions.joint import Joint
from exactropy.errors import ExactropyError, Undecided
from exactropy.evaluation.maxent import tabulated_problem
from exactropy.evaluation.things import Array, RandomVariable
from exactropy.exact.matrices import solve
from exactropy.exact.value import ONE, ZERO, Value, total
from exactropy.optimize.finite.solution import Maximum, maximise
from exactropy.syntax import build
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import (
    Apply,
    Big,
    Derivative,
    Items,
    Log,
    Name,
    Node,
    Number,
    Range,
    Relation,
    Subscript,
)

_MOST_OUTCOMES = 64
_X, _POINT = Name("X"), Name("x")


def at_maximum(question: Question, optimum: Optimum) -> Outcome:
    """Only a step that ends in a number, or in a list of them, is worked out this way."""
    unknown = Outcome("unknown", "the problem's outcomes and constraints could not all be read")
    if not is_closed(question.right) or not _maximises_entropy(optimum):
        return unknown
    solved = optimum.subjects
    setting = question.setting.without(
        lambda f: f in question.setting.data and f.subjects <= solved
    )
    question = question.about(unstarred(question.left), question.right).under(setting)
    constraints = _constraints(question, optimum)
    supports = list(_supports(question, constraints))
    for number, (labels, source) in enumerate(supports):
        try:
            outcome = _Problem(question, optimum, labels).judge(constraints)
        except ExactropyError:
            continue
        is_guess = isinstance(source, Values) and len({labels for labels, _ in supports}) > 1
        if outcome.status == "proved" or not (is_guess or number):
            return outcome.using([optimum, *filter(None, [source])])
    return unknown


def _maximises_entropy(optimum: Optimum) -> bool:
    """Whether the objective is the entropy of the unknown, up to its sign, and nothing else."""
    if not optimum.lagrangian:
        return True
    multipliers = set(map(stem, optimum.multipliers))
    objective = [
        term for term in terms_of(optimum.lagrangian.body) if not stems(term) & multipliers
    ]
    return all(
        stems(term, "distribution") <= optimum.subjects and not is_elementary(term)
        for term in objective
    )


def _constraints(question: Question, optimum: Optimum) -> list[tuple[Relation, Fact]]:
    found: list[tuple[Node, Fact]] = [(c, optimum) for c in optimum.constraints]
    found += ((f.statement, f) for f in question.setting.hypotheses if not f.is_result)
    return [
        (statement, fact)
        for statement, fact in sorted(found, key=lambda pair: pair[1].serial)
        if isinstance(statement, Relation)
        and statement.signs in (("=",), ("<=",), (">=",))
        and stems(statement, "distribution", "variable")
        and not any(part == Name("size") or isinstance(part, Log) for part in statement.walk())
        and not (
            is_elementary(statement)
            and statement.operands[1] == build.ZERO
            and statement.signs != ("=",)
        )
    ]


def _supports(
    question: Question, constraints: Sequence[tuple[Relation, Fact]]
) -> Iterator[tuple[tuple[Node, ...], Fact | None]]:
    """The outcomes: as the constraints count them, or as the text lists them."""
    parts = [
        part
        for statement, _ in constraints[::-1]
        for part in question.expansion()(statement).walk()
    ]
    for part in parts:
        if isinstance(part, Big) and isinstance(part.below, Relation):
            start = part.below.operands[-1]
            if members := members_of(Range(start, part.above) if part.above else start):
                yield tuple(members), None
                return
    counts = [
        len(listed) for f in question.setting.definitions.values() if (listed := entries(f.body))
    ]
    numbers = {
        p.index
        for p in parts
        if isinstance(p, Subscript) and stem(p) == "p" and isinstance(p.index, Number)
    }
    if len(numbers) > 1 and not any(isinstance(part, Big) for part in parts):
        yield tuple(sorted(numbers, key=lambda number: int(to_text(number)))), None
    elif counts:
        yield tuple(Number(str(i + 1)) for i in range(counts[-1])), None
    else:
        yield from ((f.members, f) for f in question.setting.facts[::-1] if isinstance(f, Values))


class _Problem:
    """The unknown distribution on `labels`, which can be bound to any masses."""

    def __init__(self, question: Question, optimum: Optimum, labels: Sequence[Node]) -> None:
        if len(labels) > _MOST_OUTCOMES:
            raise Undecided("too many outcomes")
        self._question, self._optimum = question, optimum
        self._model = Model(question)
        self._points = [self._model.value(label) for label in labels]
        self._outcomes = list(map(self._model.evaluator.outcome, labels))
        self._name = Name(stem(head_of(optimum.unknowns[0])))
        self._bind_masses(Distribution.uniform(len(labels)))
        if _POINT not in question.setting.definitions:
            self._model.bind(_POINT, Array(self._points))

    def judge(self, constraints: Sequence[tuple[Relation, Fact]]) -> Outcome:
        columns, used = self._features(constraints)
        rows = list(zip(*columns, strict=True))
        signs = [statement.signs[0] for statement, _ in used]
        maximum = maximise(tabulated_problem(rows, [0] * len(columns), signs, None, None))
        if not isinstance(maximum, Maximum):
            raise Undecided("no distribution meets the constraints")
        self._bind_masses(maximum.probabilities)
        wanted = stems(self._model.claim) & {
            "lambda",
            "beta",
            *map(stem, self._optimum.multipliers),
        }
        if wanted:
            self._bind_multipliers()
        self._model.claim = self._indexed(self._model.claim)
        outcome = evaluate(self._question, self._model)
        return replace(outcome, provisos=()).using(fact for _, fact in used)

    def _features(
        self, constraints: Sequence[tuple[Relation, Fact]]
    ) -> tuple[list[list[Value]], list[tuple[Relation, Fact]]]:
        """Each constraint as a feature of mean 0. Those of an earlier, general problem are passed over."""
        columns, used = [], []
        for statement, fact in constraints:
            try:
                column = self._feature(self._model.written_out(build.subtract(*statement.operands)))
            except ExactropyError:
                if used:
                    raise
                continue
            if any(column):
                columns.append(column)
                used.append((statement, fact))
        if not columns:
            raise Undecided("there is no constraint in numbers")
        return columns, used

    def _feature(self, excess: Node) -> list[Value]:
        count = len(self._points)

        def at(masses: Sequence[Value]) -> Value:
            self._bind_masses(masses)
            return self._model.value(self._indexed(excess))

        column = [at([ONE if i == j else ZERO for j in range(count)]) for i in range(count)]
        mixture = [Value(2 * (i + 1)) / (count * (count + 1)) for i in range(count)]
        mean = total(share * value for share, value in zip(mixture, column, strict=True))
        if any(value.is_symbolic for value in column) or at(mixture).compare(mean) != 0:
            raise Undecided("a constraint is not linear in the probabilities")
        return column

    def _indexed(self, node: Node) -> Node:
        """Where outcomes count from 0, so do subscripts."""
        node = node.map(self._indexed)
        is_entry = isinstance(node, Subscript) and node.base == self._name
        return (
            Apply(node.base, (node.index,))
            if isinstance(node, Subscript)
            and is_entry
            and self._outcomes == list(range(len(self._outcomes)))
            else node
        )

    def _bind_masses(self, masses: Sequence[Value] | Distribution) -> None:
        law = Distribution.trusted(list(masses), self._outcomes)
        self._model.bind(self._name, law)
        self._model.bind(_X, RandomVariable(Joint.of(law, ["X"]), 0))

    def _bind_multipliers(self) -> None:
        """The stationarity conditions are linear in the multipliers, once the masses are known."""
        names = self._optimum.multipliers
        if not self._optimum.lagrangian:
            raise Undecided("the text has no Lagrangian to give its multipliers a meaning")
        slopes = self._slopes(self._optimum.lagrangian)

        def slopes_at(unit: Node | None) -> list[Value]:
            for name in names:
                self._model.bind(name, ONE if name == unit else ZERO)
            return slopes()[: len(names)]

        offset = slopes_at(None)
        columns = [[a - b for a, b in zip(slopes_at(name), offset, strict=True)] for name in names]
        found = solve(
            [list(row) for row in zip(*columns, strict=True)], [[-value] for value in offset]
        )
        if found is None or len(offset) < len(names):
            raise Undecided("the multipliers are not determined")
        for name, (value,) in zip(names, found, strict=True):
            self._model.bind(name, Value(value))

    def _slopes(self, lagrangian: Definition) -> Callable[[], list[Value]]:
        unknowns = self._optimum.unknowns
        body = self._model.written_out(lagrangian.body)
        questions = (
            self._question.about(Derivative(body, (unknown,)), build.ZERO) for unknown in unknowns
        )
        trees = [self._indexed(differentiated(question).left) for question in questions]
        if len(unknowns) > 1:
            return lambda: list(map(self._model.value, trees))
        index = list(unknowns[0].children())[-1]
        below = (
            Relation((index, Items(tuple(Number(str(x)) for x in self._outcomes), "{}")), ("in",))
            if self._outcomes[0] == 0
            else index
        )
        return lambda: self._model.each_term(trees[0], below)
