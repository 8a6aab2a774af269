"""Figures from formulas, distributions and solutions. They need the extra `plot`."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

from exactropy.api.channels import distortion_range, rate_distortion
from exactropy.api.evaluation import BaseLike, Given, scope
from exactropy.api.maxent_solution import MaximumEntropy
from exactropy.api.measures import (
    as_distribution,
    as_joint,
    co_information,
    conditional_entropy,
    entropy,
)
from exactropy.distributions.combining import aligned
from exactropy.distributions.finite import outcome_tree, shown
from exactropy.distributions.joint import Names, names_of
from exactropy.errors import InputError, LimitExceeded, Undecided, UnknownName
from exactropy.evaluation.evaluator import Evaluator
from exactropy.exact.base import Base
from exactropy.exact.functions import integer, ln
from exactropy.exact.value import Value, ValueLike
from exactropy.measures import shannon
from exactropy.render.figures import charts, diagram, simplex
from exactropy.render.figures.canvas import Plot, equation, exact_lines, literal, typeset
from exactropy.syntax import tree
from exactropy.syntax.build import call, relate
from exactropy.syntax.derivation import Language
from exactropy.syntax.parser import parse
from exactropy.syntax.tree import Name, Node

_POINTS, _RATE_POINTS = 400, 60
_CHINESE = {
    "probability": "概率",
    "entropy": "熵",
    "cross entropy": "交叉熵",
    "minus KL divergence from the prior": "相对先验的 KL 散度的相反数",
    "bits": "比特",
    "nats": "纳特",
    "hartleys": "哈特莱",
    "information": "信息量",
    "rate": "码率",
    "distortion": "失真",
}


def _words(english: str, lang: Language, base: Base | None = None) -> str:
    words = _CHINESE.get(english, english) if lang == "zh" else english
    unit = base and (_words(base.unit, lang) if base.unit else f"log base {base.value}")
    return f"{words} ({unit})" if unit else words


def plot_bars(distributions: Mapping[str, Any], *, lang: Language = "en") -> Plot:
    """Distributions side by side, with their exact masses. The keys name them in the legend."""
    if not (isinstance(distributions, Mapping) and distributions):
        raise InputError("expected named distributions", hint='Write {"p": p, "q": q}.')
    laws = {
        typeset(Name(n)) if len(n) == 1 else literal(n): as_distribution(p)
        for n, p in distributions.items()
    }
    if any(mass.is_symbolic for law in laws.values() for mass in law):
        raise InputError("a bar's height must be a number", hint="Give each parameter a value.")
    common, *others = laws.values()
    for other in others:
        common, _ = aligned(common, other)
    return charts.bars(
        {n: aligned(common, p)[1] for n, p in laws.items()}, _words("probability", lang)
    )


def plot_curve(
    formulas: str | Sequence[str],
    over: str,
    *given: Given,
    marks: Sequence[ValueLike] = (),
    base: BaseLike = 2,
    lang: Language = "en",
    **names: Any,
) -> Plot:
    """Formulas over a range such as "q in (0,1)". `marks` are points to label on the first."""
    evaluator = scope(*given, names, base=base)
    variable, points, is_discrete = _range(evaluator, parse(over))
    middle = evaluator.binding({variable: points[len(points) // 2]})
    texts = [formulas] if isinstance(formulas, str) else formulas
    trees = [middle.resolved(parse(text)) for text in texts]
    if not trees:
        raise InputError("there is no formula to draw")
    lines = {typeset(node): _heights(evaluator, node, variable, points) for node in trees}
    if not is_discrete:
        lines = {label: charts.broken_at_poles(ys) for label, ys in lines.items()}
    marked = []
    for x in (evaluator.read(parse(x)) if isinstance(x, str) else Value(x) for x in marks):
        if not points[0] <= x <= points[-1]:
            raise InputError(f"the mark {x} is outside the range")
        marked.append(
            _mark(variable, x, trees[0], evaluator.binding({variable: x}).value(trees[0]))
        )
    axes = typeset(variable), next(iter(lines)) if len(lines) == 1 else ""
    return charts.curves(list(map(float, points)), lines, axes, marked, is_discrete=is_discrete)


def _range(evaluator: Evaluator, statement: Node) -> tuple[Node, list[Value], bool]:
    """The variable, its points, and whether they are integers."""
    match evaluator.resolved(statement):
        case tree.Relation((variable, tree.Range(first, last)), ("in",)):
            low, high = (
                integer(evaluator.value(end), "the end of a range") for end in (first, last)
            )
            step, is_discrete = max(1, (high - low) // _POINTS), True
            points = list(map(Value, [*range(low, high, step), high]))
        case tree.Relation(
            (variable, tree.Items((first, last), "()" | "[]" | "[)" | "(]")), ("in",)
        ):
            points, is_discrete = _evenly(evaluator.value(first), evaluator.value(last)), False
        case _:
            raise InputError("this is not a range", statement.span, "Write one like q in (0,1).")
    if len(points) < 2:
        raise InputError("the range must be finite, and run from low to high", statement.span)
    if not 0 < float(points[-1]) - float(points[-2]) < math.inf or math.isinf(float(points[0])):
        hint = "Shift or scale the variable."
        raise InputError("floats cannot tell this range's points apart", statement.span, hint)
    return variable, points, is_discrete


def _evenly(low: Value, high: Value, count: int = _POINTS) -> list[Value]:
    if not (low.is_finite and high.is_finite and low < high):
        return []
    return [low + (high - low) * Fraction(i, count) for i in range(count + 1)]


def _heights(
    evaluator: Evaluator, formula: Node, variable: Node, points: list[Value]
) -> list[float]:
    """NaN where the formula has no finite value; an error if it has none anywhere."""
    heights, fault = [], None
    for x in points:
        try:
            y = float(evaluator.binding({variable: x}).value(formula))
        except (InputError, Undecided) as error:
            if isinstance(error, UnknownName | LimitExceeded):
                raise
            y, fault = math.nan, error
        heights.append(y if math.isfinite(y) else math.nan)
    if all(map(math.isnan, heights)):
        raise fault or InputError("the formula is infinite on the whole range", formula.span)
    return heights


def _mark(variable: Node, x: Value, formula: Node, y: Value) -> charts.Mark:
    if not math.isfinite(float(y)):
        raise InputError(f"the formula is infinite, or too large to draw, at the mark {x}")
    label = f"{typeset(relate(variable, '=', shown(x)))}\n{equation(formula, y)}"
    return charts.Mark(float(x), float(y), label)


def plot_binary_cross_entropy(p: ValueLike, *, base: BaseLike = 2, lang: Language = "en") -> Plot:
    """The loss of predicting q when the true rate is `p`, with its minimum at q = p marked."""
    truth, unit, q = shannon.bernoulli(Value(p)), Base(base), Name("q")
    points = _evenly(Value(0), Value(1))
    losses = (unit.of_nats(shannon.cross_entropy(truth, shannon.bernoulli(x))) for x in points)
    return charts.curves(
        [float(x) for x in points],
        {"": [float(loss) if loss.is_finite else math.nan for loss in losses]},
        (typeset(q), _words("cross entropy", lang, unit)),
        [_mark(q, Value(p), call("H", Name("p"), q), unit.of_nats(shannon.entropy(truth)))],
        typeset(relate(Name("p"), "=", shown(Value(p)))),
    )


def plot_rate_distortion(
    p: Any, distortion: Any = None, *, base: BaseLike = 2, lang: Language = "en"
) -> Plot:
    """R(D) of a finite source, for a matrix with a row for each letter, or else for Hamming's."""
    least, most = distortion_range(p, distortion)
    if least == most:
        raise InputError("the rate is 0 even at the least distortion, so there is no curve")
    if not (levels := _evenly(least, most, _RATE_POINTS)):
        raise InputError("the rate does not fall to 0 over a finite range of distortions")
    rates = [rate_distortion(p, level, distortion=distortion, base=base) for level in levels]
    d, r = ("$D$", "$R(D)$") if lang == "en" else ("D", "R(D)")  # no Chinese beside mathematics
    return charts.curves(
        [float(level) for level in levels],
        {"": [float(rate) for rate in rates]},
        (f"{_words('distortion', lang)} {d}", f"{r}, {_words('rate', lang, Base(base))}"),
    )


def plot_simplex(solution: MaximumEntropy, *, lang: Language = "en") -> Plot:
    """A maximum-entropy solution on three outcomes, among the contours and its constraints."""
    if not isinstance(solution, MaximumEntropy) or len(solution.features) != 3:
        raise InputError("the simplex is drawn for a problem with exactly three outcomes")
    law, prior = solution.distribution, solution.prior
    if prior is not None and not all(prior):
        raise InputError("contours need a prior with no zeros")
    columns = zip(
        solution.constraints, zip(*solution.features, strict=True), solution.targets, strict=True
    )
    lines = [
        simplex.Line(typeset(parse(text)), _relative([f - target for f in feature]))
        for text, feature, target in columns
    ]
    contours = "entropy" if prior is None else "minus KL divergence from the prior"
    return simplex.simplex(
        simplex.Scene(
            corners=[typeset(outcome_tree(outcome)) for outcome in law.outcomes],
            lines=lines,
            solution=[float(mass) for mass in law],
            solution_label="\n".join(
                equation(call("p", outcome_tree(outcome)), mass, 3) for outcome, mass in law.items()
            ),
            log_weights=[0.0] * 3 if prior is None else [float(ln(mass)) for mass in prior],
            nats=float(solution.base.nats),
            contour_label=_words(contours, lang, solution.base),
        )
    )


def _relative(values: list[Value]) -> list[float]:
    """Divided by the largest, so that no scale is beyond floats."""
    if not all(value.is_finite for value in values):
        raise InputError("a constraint with an infinite feature is not a line")
    return [float(value / (max(map(abs, values)) or 1)) for value in values]


def plot_information_diagram(
    joint: Any, variables: Names | None = None, *, base: BaseLike = 2, lang: Language = "en"
) -> Plot:
    """The entropies of two or three variables as overlapping discs, each region with its value."""
    joint = as_joint(joint)
    names = names_of(variables or joint.variables)
    if len(names) not in (2, 3):
        raise InputError(f"a diagram shows two or three variables, not {len(names)}")

    def region(inside: tuple[int, ...]) -> str:
        groups = [names[i] for i in inside]
        given = [name for name in names if name not in groups]
        if groups[1:]:
            result = co_information(joint, *groups, given=given, base=base)
        else:
            result = conditional_entropy(joint, groups, given, base=base)
        return "\n".join([typeset(result.formula), *exact_lines(result, terms_per_line=2)])

    places = range(len(names))
    regions = {
        inside: region(inside) for size in places for inside in combinations(places, size + 1)
    }
    discs = [equation(h.formula, h) for h in (entropy(joint, [name], base=base) for name in names)]
    return diagram.diagram(discs, regions, _words("information", lang, Base(base)))
