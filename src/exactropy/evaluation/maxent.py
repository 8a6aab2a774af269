"""Finite maximum-entropy problems, from formulas or from a table of features."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from exactropy.distributions.finite import Distribution, outcome_tree
from exactropy.distributions.joint import Joint
from exactropy.distributions.masses import entries_of, label_of, ordinal
from exactropy.errors import InputError, located
from exactropy.evaluation.evaluator import Evaluator
from exactropy.evaluation.features import evaluate_feature
from exactropy.evaluation.moments import SIGNS, comparisons, operator_name, read_moments
from exactropy.evaluation.supports import Support, entry_tree, label, read_support
from exactropy.evaluation.things import Array
from exactropy.exact.arithmetic import CONSTANTS
from exactropy.exact.field import scalar
from exactropy.exact.rationals import rational_tree
from exactropy.exact.value import ZERO, Value
from exactropy.optimize.finite.explanation.numbers import ends, plain
from exactropy.optimize.finite.problem import Constraint, Feature, Problem, enforce_size
from exactropy.optimize.moment import Moment
from exactropy.optimize.progress import report
from exactropy.syntax.build import call, relate
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tokens import GREEK
from exactropy.syntax.tree import Apply, Dots, Items, Name, Node, Range, Relation, Subscript

_X = Name("x")


def read_problem(
    domains: Sequence[Relation],
    statements: Sequence[Node],
    prior: Distribution | None,
    evaluator: Evaluator,
) -> Problem:
    support = read_support(domains, evaluator)
    prior = prior and _aligned(prior, support.outcomes, "the prior")
    needed = {i for i, weight in enumerate(prior.weights) if weight} if prior else None
    links = (link for statement in statements for link in comparisons(statement))
    single = [part for link in links for part in _cells(link, support, evaluator)]
    enforce_size(support.size, len(single))
    moments = read_moments(single, support.variables)
    constraints = []
    for j, moment in enumerate(moments):
        report("Evaluating the features", j, len(moments))
        feature = Feature(evaluate_feature(moment.feature, support, evaluator, needed))
        with located(moment.statement.span):
            target = _finite(evaluator.value(evaluator.resolved(moment.target)), "the target")
        constraints.append(Constraint(moment, feature, target))
    return Problem(support.variables, tuple(domains), support.outcomes, tuple(constraints), prior)


def has_symbolic_target(statements: Sequence[Node], evaluator: Evaluator) -> bool:
    """Whether a mean is to equal a letter with no value. A longer word is more likely a slip."""
    links = (link for s in statements for link in comparisons(s) if link.signs != ("~",))
    sides = (side for link in links for side in link.operands)
    targets = (side for side in sides if not any(map(operator_name, side.walk())))
    return any(
        (len(name.text) == 1 or name.text in GREEK.values()) and name.text not in CONSTANTS
        for target in targets
        for name in target.walk()
        if isinstance(name, Name) and not evaluator.is_defined(name)
    )


def _cells(link: Relation, support: Support, evaluator: Evaluator) -> Iterator[Node]:
    """A given marginal, `x ~ (...)` or `p(x,y) = [[...]]`, as one constraint for each cell."""
    ((subject, sign, law),) = link.links()
    variables: Sequence[Node] = subject.items if isinstance(subject, Items) else [subject]
    if sign == "=" and isinstance(subject, Apply) and operator_name(subject) in ("p", "P"):
        variables = subject.arguments if "|" not in subject.separators else [subject]
    elif sign != "~":
        variables = [link]
    if not set(variables) <= set(support.variables):
        yield link
        return
    cells = list(itertools.product(*map(support.alphabet, variables)))
    outcomes = [tuple(map(label, cell)) if len(cell) > 1 else label(cell[0]) for cell in cells]
    with located(law.span):
        marginal = _aligned(
            given_law(evaluator, law), outcomes, f"the marginal {to_text(law)[:40]}"
        )
    # The last cell has what the others leave.
    for cell, mass in zip(cells[:-1], marginal, strict=False):
        events = (relate(v, "=", entry_tree(x)) for v, x in zip(variables, cell, strict=True))
        yield relate(call("P", *events), "=", plain(mass)).at(link.span)


def given_law(evaluator: Evaluator, node: Node) -> Distribution:
    """The distribution that a formula gives. Nested lists name no outcomes: they go by position."""
    resolved = evaluator.resolved(node)
    thing, law = evaluator.thing(resolved), evaluator.distribution(resolved)
    is_positional = isinstance(thing, Array) and thing.is_table and thing.labels is None
    if is_positional and isinstance(law, Joint):
        return Distribution.from_weights(law.weights, range(len(law)), law.denominator)
    return law


def _aligned(law: Distribution, outcomes: Sequence[Hashable], name: str) -> Distribution:
    """`law` on `outcomes`: by its labels if it has them, and otherwise in order."""
    if not law.is_labelled:
        if len(law) != len(outcomes):
            hint = "Give one for each outcome, in order, with the last variable varying fastest."
            raise InputError(
                f"{name} has {len(law)} entries for {len(outcomes)} outcomes", hint=hint
            )
        return law
    if strangers := [outcome for outcome in law.outcomes if outcome not in set(outcomes)][:1]:
        raise InputError(f"{name} names {strangers[0]!r}, which is not an outcome")
    return Distribution.trusted([law[o] if o in law.positions else ZERO for o in outcomes])


def _finite(value: Value, what: str) -> Value:
    if not value.is_finite or value.is_symbolic:
        raise InputError(f"{what} must be a finite number, not {value!r}")
    return value


def tabulated_problem(
    features: Any,
    targets: Any,
    signs: Sequence[str] | None,
    outcomes: Iterable[Hashable] | None,
    prior: Distribution | None,
) -> Problem:
    """`features` has a row for each outcome, and a column for each target."""
    columns, keys = feature_columns(features)
    size = len(columns[0].numerators)
    names = list(map(label_of, outcomes)) if outcomes is not None else keys or range(size)
    if len(names) != size or len(set(names)) < size:
        raise InputError(f"the {size} rows of features need {size} different outcomes")
    means = [_finite(Value(target), "a target") for target in _listed(targets)]
    signs = ["="] * len(means) if signs is None else _listed(signs)
    if not len(columns) == len(means) == len(signs):
        counts = f"{len(columns)} features, {len(means)} targets and {len(signs)} signs"
        raise InputError(f"there are {counts}", hint="Give one row of features for each outcome.")
    constraints = tuple(map(_tabulated, range(len(columns)), columns, signs, means))
    listed = Items(
        tuple(Dots() if i is None else outcome_tree(names[i]) for i in ends(range(size))), "{}"
    )
    domain = Range(*map(rational_tree, (0, size - 1))) if isinstance(names, range) else listed
    prior = prior and _aligned(prior, names, "the prior")
    return Problem((_X,), (relate(_X, "in", domain),), names, constraints, prior, is_tabulated=True)


def _tabulated(j: int, feature: Feature, sign: str, target: Value) -> Constraint:
    if sign not in SIGNS:
        raise InputError(f"{sign!r} is not a sign", hint=f"Use one of {', '.join(SIGNS)}.")
    name, level = Apply(Subscript(Name("f"), rational_tree(j + 1)), (_X,)), plain(target)
    statement = relate(Apply(Name("E"), (name,), brackets="[]"), sign, level)
    return Constraint(Moment(name, sign, level, statement), feature, target)


def _listed(data: Any) -> list[Any]:
    return (
        [data] if isinstance(data, str) or not isinstance(data, Iterable) else entries_of(data)[0]
    )


def feature_columns(table: Any) -> tuple[list[Feature], Sequence[Hashable] | None]:
    """The columns of a table of numbers, and the keys of its rows if it has any."""
    if hasattr(table, "to_numpy"):
        table = table.to_numpy()
    keys = None
    if getattr(table, "ndim", 0) in (1, 2) and table.size:
        columns = table.reshape(len(table), -1).T
    else:
        entries, keys = entries_of(table)
        rows = [row if type(row) in (list, tuple) else _listed(row) for row in entries]
        if len(set(map(len, rows))) > 1:
            raise InputError("the rows of features differ in length")
        columns = list(zip(*rows, strict=True))
    if not len(columns):
        raise InputError("the table of features is empty")
    enforce_size(len(columns[0]), len(columns))
    found = []
    for j, column in enumerate(columns):
        report("Reading the features", j, len(columns))
        found.append(_feature(column, j))
    return found, keys


def _feature(column: Any, j: int) -> Feature:
    dtype = getattr(column, "dtype", None)
    if dtype is not None and dtype.kind in "iu":
        return Feature(column.tolist())
    kinds = set(map(type, column)) if dtype is None else {dtype.name}
    if kinds == {int}:
        return Feature(column)
    if kinds in ({float}, {"float64"}):
        import numpy as np

        from exactropy.exact.shortest_decimals import shortest_decimals

        if np.isfinite(floats := np.asarray(column)).all():
            return Feature(*shortest_decimals(floats))
    entries = column.tolist() if kinds == {"bool"} else column
    try:
        return Feature([scalar(_finite(Value(entry), "an entry")) for entry in entries])
    except InputError as error:
        error.cause = f"in the {ordinal(j)} feature: {error.cause}"
        raise
