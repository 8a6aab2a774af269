"""A conditional model's derivation, and why it is also the model of greatest likelihood."""

from __future__ import annotations

from collections.abc import Iterator

from exactropy.exact.base import Base
from exactropy.exact.rationals import rational_tree
from exactropy.optimization.finite.conditional import Model
from exactropy.optimization.finite.explanation.formulas import exponential, multiplier
from exactropy.optimization.finite.explanation.numbers import (
    CELL_WIDTH,
    Cell,
    approximately,
    decimal,
    equated,
    evaluated,
    label_tree,
    plain,
    short_form,
    table,
)
from exactropy.syntax.build import (
    ONE,
    ZERO,
    E,
    add,
    call,
    divide,
    multiply,
    negate,
    relate,
    subtract,
)
from exactropy.syntax.derivation import Block, Phrase, Table
from exactropy.syntax.tree import Apply, Big, Derivative, Items, Log, Name, Node, Subscript

_X, _Y, _J = Name("x"), Name("y"), Name("j")
_PAIR = Items((_X, _Y), "")
_MODEL, _ENTROPY = call("p", _Y, _X, separator="|"), call("H", Name("Y"), Name("X"), separator="|")
_SEEN, _SEEN_CONTEXT = call("q", _X, _Y), call("q", _X)
_PARTITION, _TARGET, _LOSS = call("Z", _X), Subscript(Name("tau"), _J), Name("NLL")
_NORMALISER = call("mu", _X)

_MOST_CLASSES_SHOWN = 8

_SETUP = Phrase(
    "Let {0} be the class, {1} the context, and {2} the frequencies in the {3} samples. Define "
    "the sample's mean of each feature:",
    "记 {0} 为类别，{1} 为上下文，{2} 为 {3} 个样本中的频率。定义每个特征的样本均值：",
)
_GOAL = Phrase("Maximise {0} over the models {1}, subject to", "在模型 {1} 中最大化 {0}，约束为")
_LAGRANGIAN = Phrase("In natural logarithms, the Lagrangian is", "取自然对数，拉格朗日函数为")
_STATIONARITY = Phrase(
    "Its derivative in each probability vanishes, which gives the exponential form:",
    "令它对每个概率的偏导数为 0，得到指数形式：",
)
_DUALITY = Phrase(
    "Putting this form back into the Lagrangian gives the dual function, which is also the mean "
    "negative log-likelihood of the sample:",
    "将此形式代回拉格朗日函数，得到对偶函数；它正是样本的平均负对数似然：",
)
_LIKELIHOOD = Phrase(
    "Its derivative in {0} is the model's mean of feature {1} less the sample's. So the model of "
    "most entropy is the model of this form with the greatest likelihood, and there {2}.",
    "它对 {0} 的导数等于特征 {1} 的模型均值减去样本均值。"
    "因此最大熵模型就是这种形式的极大似然模型，且在该点 {2}。",
)
_SEPARABLE = Phrase(
    "The data are separable, so there are no finite multipliers. In every context, the classes "
    "observed have the highest score {0}, and the likelihood rises without end along it. The model "
    "of most entropy is a limit, in which some classes have probability 0.",
    "数据是可分的，因此不存在有限的乘子。在每个上下文中，观测到的类别都使得分 {0} 最高，"
    "似然沿此方向不断增大。最大熵模型是一个极限，其中有些类别的概率为 0。",
)
_REDUNDANT = Phrase("redundant", "冗余")
_FEATURE, _MEAN = Phrase("feature", "特征"), Phrase("sample mean", "样本均值")
_MULTIPLIER, _NONE = Phrase("multiplier", "乘子"), Phrase("none", "无")


def _feature(j: int | None) -> Node:
    return Apply(Subscript(Name("f"), _J if j is None else rational_tree(j + 1)), (_X, _Y), (",",))


def _sum(index: Node, *factors: Node) -> Node:
    return Big("sum", multiply(factors), index)


def separability(model: Model) -> Phrase:
    terms = (multiply([plain(c), _feature(j)]) for j, c in model.separation.items())
    return _SEPARABLE(add(terms))


def summary(model: Model, base: Base, digits: int) -> Iterator[Block]:
    if model.separation:
        yield separability(model)
    yield _features(model, digits)
    yield _probabilities(model, digits)
    yield evaluated(_ENTROPY, base.of_nats(model.entropy), digits, base.unit)
    yield evaluated(_LOSS, base.of_nats(model.log_loss), digits, base.unit)


def derivation(model: Model, base: Base, digits: int) -> Iterator[Block]:
    score = _sum(_J, multiplier(_J), _feature(None))
    log_model, lagrangian = Log(_MODEL, E), Name("L")
    model_mean = _sum(_PAIR, _SEEN_CONTEXT, _MODEL, _feature(None))
    yield _SETUP(_Y, _X, _SEEN, f"{model.sample.size:,}")
    yield equated(_TARGET, _sum(_PAIR, _SEEN, _feature(None)))
    yield _GOAL(_ENTROPY, _MODEL)
    yield equated(model_mean, _TARGET)
    yield _LAGRANGIAN
    terms = [
        negate(_sum(_PAIR, _SEEN_CONTEXT, _MODEL, log_model)),
        _sum(_X, _SEEN_CONTEXT, _NORMALISER, subtract(_sum(_Y, _MODEL), ONE)),
        _sum(_J, multiplier(_J), subtract(model_mean, _TARGET)),
    ]
    yield equated(lagrangian, add(terms))
    yield _STATIONARITY
    slope = multiply([_SEEN_CONTEXT, add([negate(log_model), negate(ONE), _NORMALISER, score])])
    yield equated(Derivative(lagrangian, (_MODEL,), partial=True), slope, ZERO)
    yield equated(_MODEL, divide(exponential(score), _PARTITION))
    yield equated(_PARTITION, _sum(_Y, exponential(score)))
    yield _DUALITY
    dual = subtract(_sum(_X, _SEEN_CONTEXT, Log(_PARTITION, E)), _sum(_J, multiplier(_J), _TARGET))
    yield equated(_LOSS, negate(_sum(_PAIR, _SEEN, log_model)), dual)
    yield _LIKELIHOOD(multiplier(_J), _J, relate(_ENTROPY, "=", _LOSS))
    yield from summary(model, base, digits)


def _features(model: Model, digits: int) -> Table:
    sample = model.sample

    def row(j: int) -> list[Cell]:
        mean = sample.mean(j)
        shown: Cell = _NONE if model.separation else _REDUNDANT
        if not (model.separation or j in model.solved.redundant):
            shown = approximately(multiplier(j + 1), model.multipliers[j], digits)
        exact = short_form(mean, CELL_WIDTH) or decimal(mean, digits)
        return [_feature(j), sample.formulas[j], exact, shown]

    return table([Phrase("", ""), _FEATURE, _MEAN, _MULTIPLIER], range(len(sample.features)), row)


def _probabilities(model: Model, digits: int) -> Table:
    *context, predicted = model.sample.variables
    shown = range(min(len(model.sample.classes), _MOST_CLASSES_SHOWN))
    events = (relate(predicted, "=", label_tree(model.sample.classes[c])) for c in shown)

    def row(i: int) -> list[Cell]:
        masses = (model.probabilities[i][c] for c in shown)
        cells = (short_form(mass, digits + 2) or decimal(mass, digits) for mass in masses)
        return [*map(label_tree, model.sample.contexts[i]), *cells]

    header = [*context, *(call("p", event) for event in events)]
    return table(header, range(len(model.sample.contexts)), row)
