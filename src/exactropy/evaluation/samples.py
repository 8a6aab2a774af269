"""A table of samples and its features, as the problem of a conditional model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from exactropy.distributions.joint import variable_tree
from exactropy.errors import InputError
from exactropy.evaluation.evaluator import Evaluator
from exactropy.evaluation.features import evaluate_feature
from exactropy.evaluation.supports import Entry, Support, entry_tree, label
from exactropy.exact.conversion import plain_fraction
from exactropy.exact.field import scalar
from exactropy.exact.value import Value, ValueLike
from exactropy.optimization.finite.conditional import Sample
from exactropy.optimization.finite.problem import enforce_size, infinite_places
from exactropy.optimization.progress import report
from exactropy.syntax.build import multiply, relate
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Node


class FeatureRule(NamedTuple):
    """A formula in the columns' names, or a function of (context, class) shown as `formula`."""

    formula: Node
    function: Callable[[Any, Any], ValueLike] | None = None


def columns_of(samples: Any, names: Sequence[str] | None) -> dict[str, list[Entry]]:
    """From a dict of columns, a data frame, or rows that are dicts or sequences."""
    if hasattr(samples, "items"):
        keys, columns = [str(key) for key, _ in samples.items()], [c for _, c in samples.items()]
    elif isinstance(samples, str) or not isinstance(samples, Iterable):
        raise InputError(f"expected a table of samples, not {type(samples).__name__}")
    else:
        keys, columns = _columns_of_rows(list(samples))
    keys = list(names) if names is not None else keys
    if len(set(keys)) != len(columns) or len(keys) != len(columns):
        raise InputError(f"the samples have {len(columns)} columns, which need as many names")
    found = {key: list(map(entry_of, column)) for key, column in zip(keys, columns, strict=True)}
    if len(found) < 2 or len(set(map(len, found.values()))) > 1 or not found[keys[0]]:
        hint = "Each sample needs a context and a class, and all need the same columns."
        raise InputError("this is not a table of samples", hint=hint)
    return found


def _columns_of_rows(rows: list[Any]) -> tuple[list[str], list[Any]]:
    if rows and all(isinstance(row, Mapping) and row.keys() == rows[0].keys() for row in rows):
        return list(map(str, rows[0])), [[row[key] for row in rows] for key in rows[0]]
    is_row = [isinstance(row, Iterable) and not isinstance(row, str | Mapping) for row in rows]
    if not all(is_row) or len(set(map(len, rows))) > 1:
        raise InputError("the samples are not rows with the same columns")
    columns = list(zip(*rows, strict=True))
    contexts = ["x"] if len(columns) == 2 else [f"x_{i}" for i in range(1, len(columns))]
    return [*contexts, "y"][: len(columns)], columns


def entry_of(cell: Any) -> Entry:
    """Text is a label unless it is a plain number."""
    if isinstance(cell, str):
        form = plain_fraction(cell)
        return scalar(Value(form)) if form else str(cell)
    plain = cell.item() if getattr(getattr(cell, "dtype", None), "kind", "f") in "biu" else cell
    value = Value(plain)
    if not value.is_finite or value.is_symbolic:
        raise InputError(f"a sample holds {value!r}, which is not a finite number")
    return scalar(value)


def read_sample(
    columns: Mapping[str, list[Entry]],
    predicted: str,
    rules: Sequence[FeatureRule] | None,
    evaluator: Evaluator,
) -> tuple[Sample, Classifier]:
    if predicted not in columns:
        raise InputError(f"{predicted} is not a column", hint=f"They are {', '.join(columns)}.")
    names = [*(name for name in columns if name != predicted), predicted]
    variables = tuple(map(variable_tree, names))
    rows = list(zip(*(columns[name] for name in names), strict=True))
    seen = Counter(tuple(map(label, row)) for row in rows)
    contexts, classes = _distinct(row[:-1] for row in rows), _distinct(row[-1:] for row in rows)
    if len(classes) < 2:
        raise InputError(f"{predicted} has only one value", hint="Name another column to predict.")
    rules = _logistic(variables, contexts, classes) if rules is None else rules
    enforce_size(len(contexts) * len(classes), len(rules))
    classifier = Classifier(variables, [y for (y,) in classes.values()], rules, evaluator)
    counts = [seen[context + y] for context in contexts for y in classes]
    features = classifier.features(list(contexts.values()))
    formulas = [rule.formula for rule in rules]
    labels = [y for (y,) in classes]
    return Sample(variables, list(contexts), labels, counts, formulas, features), classifier


_Distinct = dict[tuple[Hashable, ...], tuple[Entry, ...]]


def _distinct(rows: Iterable[tuple[Entry, ...]]) -> _Distinct:
    """Each row once, under its labels; sorted if they can be."""
    found = {tuple(map(label, row)): row for row in rows}
    with suppress(TypeError):
        return {key: found[key] for key in sorted(found)}
    return found


def _logistic(
    variables: Sequence[Node], contexts: _Distinct, classes: _Distinct
) -> list[FeatureRule]:
    """For each class but the first: its indicator, alone and times each column of the context."""
    *inputs, predicted = variables
    factors: list[list[Node]] = [[]]
    for variable, column in zip(inputs, zip(*contexts.values(), strict=True), strict=True):
        if words := [entry for entry in column if isinstance(entry, str)]:
            if len(words) < len(column):
                cause = f"the column {to_text(variable)} has numbers, but also {words[0]!r}"
                raise InputError(cause, hint="Correct it, or give the features yourself.")
            levels = list(_distinct((entry,) for entry in column).values())
            factors += [[relate(variable, "=", entry_tree(level))] for (level,) in levels[1:]]
        else:
            factors.append([variable])
    events = [relate(predicted, "=", entry_tree(y)) for (y,) in list(classes.values())[1:]]
    return [FeatureRule(multiply([*factor, event])) for event in events for factor in factors]


class Classifier(NamedTuple):
    """The features of any context, paired with each class."""

    variables: tuple[Node, ...]
    classes: list[Entry]
    rules: Sequence[FeatureRule]
    evaluator: Evaluator

    def features(self, contexts: Sequence[tuple[Entry, ...]]) -> list[list[Entry]]:
        pairs = [(*context, y) for context in contexts for y in self.classes]
        support = Support(dict(zip(self.variables, zip(*pairs, strict=True), strict=True)))
        found = []
        for j, (formula, function) in enumerate(self.rules):
            report("Evaluating the features", j, len(self.rules))
            if function is None:
                found.append(evaluate_feature(formula, support, self.evaluator))
            else:
                found.append([_called(function, tuple(map(label, pair))) for pair in pairs])
            if infinite_places(found[-1]):
                raise InputError(f"{to_text(formula)} is infinite for some sample", formula.span)
        return found


def _called(function: Callable[[Any, Any], ValueLike], pair: tuple[Hashable, ...]) -> Entry:
    value = entry_of(function(pair[:-1] if len(pair) > 2 else pair[0], pair[-1]))
    if isinstance(value, str):
        raise InputError(f"a feature gave {value!r}, which is not a number")
    return value
