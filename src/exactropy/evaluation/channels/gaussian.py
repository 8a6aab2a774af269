"""Gaussian channels and sources. Each function takes one variance, or a list of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from exactropy.distributions.finite import shown
from exactropy.evaluation.channels.arguments import numbers_of, one_of
from exactropy.evaluation.channels.writing import MOST_WRITTEN_OUT, brief, table
from exactropy.evaluation.evaluator import Evaluator
from exactropy.evaluation.expansion import SUBSTITUTION
from exactropy.evaluation.things import Array, Explained, Working
from exactropy.exact.value import Value
from exactropy.optimization.channels import gaussian
from exactropy.optimization.channels.gaussian import Filling
from exactropy.syntax.build import ONE, TWO, add, multiply
from exactropy.syntax.derivation import Block, Phrase, Step
from exactropy.syntax.tree import Apply, Div, Log, Node


@dataclass(frozen=True)
class _Problem:
    """`ratio(variance, share)` is what a component's rate is half the logarithm of."""

    form: str
    solve: Callable[[Value, Sequence[Value]], Filling]
    ratio: Callable[[Node, Node], Node]
    formula: Phrase
    rule: Phrase
    header: tuple[Phrase, Phrase]

    def _solved(self, evaluator: Evaluator, node: Apply) -> tuple[Sequence[Value], Filling]:
        arguments = dict(zip(self.form.split(","), one_of(node, self.form), strict=True))
        variances = numbers_of(evaluator, arguments.pop("variances"))
        return variances, self.solve(evaluator.value(*arguments.values()), variances)

    def _allocation(self, variances: Sequence[Value], filling: Filling) -> list[Block]:
        rows = (list(map(brief, pair)) for pair in zip(variances, filling.shares, strict=True))
        return [self.rule(shown(filling.level)), table(self.header, rows)]

    def rate(self, evaluator: Evaluator, node: Apply) -> Explained:
        variances, filling = self._solved(evaluator, node)

        def working() -> Working:
            before = [self.formula, *(self._allocation(variances, filling) * (len(variances) > 1))]
            if len(filling.active) > MOST_WRITTEN_OUT or not filling.nats.is_finite:
                return Working(before=before)
            ratios = (
                self.ratio(shown(variances[i]), shown(filling.shares[i])) for i in filling.active
            )
            halves = (multiply([Div(ONE, TWO), Log(r, evaluator.base.tree())]) for r in ratios)
            return Working([Step("=", add(halves), SUBSTITUTION)], before)

        return evaluator.information(filling.nats, working)

    def shares(self, evaluator: Evaluator, node: Apply) -> Explained:
        variances, filling = self._solved(evaluator, node)
        return Explained(
            Array(filling.shares), lambda: Working(before=self._allocation(variances, filling))
        )


_CHANNELS = _Problem(
    "power,variances",
    gaussian.water_filling,
    lambda noise, power: add([ONE, Div(power, noise)]),
    Phrase(
        "A Gaussian input is best, and carries half the logarithm of 1 plus its ratio of power to "
        "noise.",
        "高斯输入最优，所传信息量为 1 与信噪比之和的对数的一半。",
    ),
    Phrase(
        "Water-filling: each channel gets the power that brings its noise up to the level {0}, and "
        "a channel above that level gets none.",
        "注水法：各信道所得功率恰使其噪声补足到水位{0}，噪声高于水位的信道不分配功率。",
    ),
    (Phrase("noise", "噪声"), Phrase("power", "功率")),
)
_SOURCES = _Problem(
    "variances,distortion",
    gaussian.reverse_water_filling,
    Div,
    Phrase(
        "Under squared error, a Gaussian source needs half the logarithm of its ratio of variance "
        "to distortion, and nothing once the distortion reaches the variance.",
        "在均方误差下，高斯信源所需速率为方差与失真之比的对数的一半；失真达到方差时速率为 0。",
    ),
    Phrase(
        "Reverse water-filling: each source has the distortion {0}, or its variance if less.",
        "反注水法：各信源的失真均为{0}，方差小于此值者则取其方差。",
    ),
    (Phrase("variance", "方差"), Phrase("distortion", "失真")),
)

gaussian_capacity, water_filling = _CHANNELS.rate, _CHANNELS.shares
gaussian_rate_distortion, reverse_water_filling = _SOURCES.rate, _SOURCES.shares
