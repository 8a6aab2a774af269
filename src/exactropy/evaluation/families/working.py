"""The derivation of a measure of laws that are not tables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from exactropy.distributions.families.family import UnivariateFamily
from exactropy.distributions.families.statistics import Combination
from exactropy.distributions.finite import shown
from exactropy.distributions.law import Law
from exactropy.distributions.univariate import Univariate
from exactropy.evaluation.evaluator import Evaluator
from exactropy.evaluation.expansion import DEFINITION, SUBSTITUTION, with_base
from exactropy.evaluation.things import Thing, Working
from exactropy.exact.analysis.pieces import variable_between
from exactropy.exact.opaque import expression_of
from exactropy.exact.simplification import with_plain_exponentials
from exactropy.exact.value import Value
from exactropy.measures.densities import known_means
from exactropy.measures.sums import rules_out
from exactropy.syntax import tree
from exactropy.syntax.build import E, add, multiply, relate
from exactropy.syntax.derivation import Block, Chain, Phrase, Step
from exactropy.syntax.parser import parse
from exactropy.syntax.tree import Node

DIFFERENTIAL = Phrase(
    "This is a differential entropy. It may be negative, and it depends on the units: multiplying "
    "the variable by a factor adds the logarithm of that factor's absolute value.",
    "这是微分熵：它可以为负，且与单位有关；变量乘以一个因子，熵就增加该因子绝对值的对数。",
)
SCALED = Phrase(
    "Here the change of variable adds the mean logarithm of the absolute slope.",
    "此处的变量代换使熵增加了斜率绝对值之对数的均值。",
)
_INVARIANT = Phrase(
    "Unlike differential entropy, this does not depend on the units: a change of scale shifts both "
    "log densities alike.",
    "与微分熵不同，它与单位无关：尺度变换使两个对数密度平移同样的量。",
)
_LINEAR = Phrase(
    "On the support, the natural logarithm of {0} is {1}, so only these means are needed.",
    "在支撑集上，{0}的自然对数为{1}，因此只需下列均值。",
)
_LET = Phrase("Let {0}.", "设{0}。")
_HAS_DENSITY = Phrase(
    "Between {1} and {2}, the density of {3} is {0}.", "在{1}与{2}之间，{3}的密度为{0}。"
)
_HAS_MASSES = Phrase(
    "From {1} to {2}, the mass function of {3} is {0}.", "从{1}到{2}，{3}的概率为{0}。"
)
_ENCLOSED = Phrase(
    "No closed form was found. The digits come from ball arithmetic, with rigorous bounds on the "
    "error of quadrature and on the tails.",
    "未找到闭式。各位数字由球算术得出，求积误差与尾部均有严格的界。",
)
_RULED_OUT = Phrase(
    "This is infinite because {0} gives probability to a set that {1} rules out.",
    "结果为无穷大，因为{0}给{1}所排除的集合赋予了正概率。",
)
_DIVERGES = Phrase("The sum or integral diverges.", "该级数或积分发散。")

#: For the measures that are means of log densities, the sign of that of p and of that of q.
Signs = tuple[int, ...]


def working(
    evaluator: Evaluator,
    definition: str,
    meanings: Mapping[str, tuple[Node, Thing]],
    value: Value,
    signs: Signs,
) -> Working:
    named = [(node, law) for node, law in meanings.values() if isinstance(law, Law)]
    is_supremum = any(isinstance(a, Value) and not a.is_finite for _, a in meanings.values())
    if is_supremum:
        return Working()
    notes = list(_notes(named, value, signs))
    lines = [(node, law) for node, law in named if isinstance(law, Univariate)]
    if len(lines) < len(named) or not value.is_finite:
        return Working(notes=notes)
    used = {*evaluator.bindings, *(part for node, _ in named for part in node.walk())}
    x = next(_unused("kjmi" if lines[0][1].is_discrete else "xtuv", used))
    before: list[Block] = []
    meanings, fresh = dict(meanings), _unused("fgpq", used)
    for key, (node, law) in zip("pq", lines, strict=False):
        name = node
        if evaluator.bindings.get(node) is not law or not isinstance(node, tree.Name):
            name = next(fresh)
            before.append(_LET(relate(name, "=", law.tree())))
        meanings[key] = name, law
        before += _formulas(name, law, x)
    lines = [meanings[key] for key in "pq" if key in meanings]
    steps = _definition(evaluator, definition, meanings, x, bool(signs))
    if signs and all(isinstance(law, UnivariateFamily) for _, law in lines):
        blocks, step = _by_statistics(evaluator, lines, signs, x)
        before, steps = before + blocks, steps + step
    return Working(steps, before, notes)


def _unused(letters: str, used: set[Node]) -> Iterator[tree.Name]:
    names = (tree.Name(letter * times) for times in count(1) for letter in letters)
    return (name for name in names if name not in used)


def _notes(named: Sequence[tuple[Node, Law]], value: Value, signs: Signs) -> Iterator[Phrase]:
    (p_name, p), (q_name, q) = named[0], named[-1]
    if not value.is_finite:
        is_ruled_out = p is not q and rules_out(q, p)
        yield _RULED_OUT(p_name, q_name) if is_ruled_out else _DIVERGES
        return
    if not value.form.is_closed:
        yield _ENCLOSED
    if signs and not p.is_discrete:
        yield DIFFERENTIAL if sum(signs) else _INVARIANT


def _variable(x: tree.Name, law: Univariate, low: Value, high: Value) -> Value:
    ends = (expression_of(end.form) for end in (low, high))
    return Value(variable_between(x.text, *ends, integer=law.is_discrete))


def _formulas(name: Node, law: Univariate, x: tree.Name) -> Iterator[Block]:
    for low, high, density in law.parts:
        formula = density(_variable(x, law, low, high))
        if formula.form.is_closed:
            written = shown(Value(with_plain_exponentials(formula.form.to_sympy())))
            phrase = _HAS_MASSES if law.is_discrete else _HAS_DENSITY
            yield phrase(written, shown(low), shown(high), name)


def _total(body: Node, x: Node, law: Univariate) -> Node:
    low, high = map(shown, law.support)
    if law.is_discrete:
        return tree.Big("sum", body, relate(x, "=", low), high)
    return tree.Integral(body, x, low, high)


def _definition(
    evaluator: Evaluator,
    text: str,
    meanings: Mapping[str, tuple[Node, Thing]],
    x: Node,
    is_under_p: bool,
) -> list[Step]:
    """The definition, with its sums over the support; left out where two supports would matter."""
    p, q = meanings["p"][1], meanings.get("q", meanings["p"])[1]
    if not is_under_p and (rules_out(p, q) or rules_out(q, p)):
        return []

    inner = Evaluator(
        evaluator.base, {tree.Name(key): thing for key, (_, thing) in meanings.items()}
    )
    names: dict[Node, Node] = {tree.Name(key): node for key, (node, _) in meanings.items()}
    formula = with_base(inner.resolved(parse(text)), evaluator).substitute(
        {**names, tree.Name("x"): x}
    )

    def totalled(node: Node) -> Node:
        node = node.map(totalled)
        return _total(node.body, x, p) if isinstance(node, tree.Big) else node

    return [Step("=", totalled(formula), DEFINITION)]


def _by_statistics(
    evaluator: Evaluator, lines: Sequence[tuple[Node, Any]], signs: Signs, x: tree.Name
) -> tuple[list[Block], list[Step]]:
    """Exponential-family structure: a log density is linear in a few statistics."""
    p_name, p = lines[0]
    masses = [tree.Apply(name, (x,)) for (name, _), sign in zip(lines, signs, strict=True) if sign]
    first, *rest = (law.log_density for (_, law), sign in zip(lines, signs, strict=True) if sign)
    log: Combination = first.minus(*rest) if rest else first
    means = [mean for mean in known_means(log, p) if mean is not None]
    if not log.terms or len(means) < len(log.terms):
        return [], []
    point = _variable(x, p, *p.support)
    statistics = [shown(statistic.at(point)) for _, statistic in log.terms]

    def combined(parts: Sequence[Node]) -> Node:
        products = (
            multiply([shown(c), part]) for (c, _), part in zip(log.terms, parts, strict=True)
        )
        return add([shown(log.constant), *products])

    blocks: list[Block] = [_LINEAR(tree.Div(*masses) if rest else masses[0], combined(statistics))]
    for statistic, mean in zip(statistics, means, strict=True):
        start = _total(multiply([statistic, tree.Apply(p_name, (x,))]), x, p)
        blocks.append(Chain(start, (Step("=", shown(mean)),)))
    nats = combined([shown(mean) for mean in means])
    unit = [] if evaluator.base.unit == "nats" else [tree.Log(E, evaluator.base.tree())]
    return blocks, [Step("=", multiply([nats if rest else tree.Neg(nats), *unit]), SUBSTITUTION)]
