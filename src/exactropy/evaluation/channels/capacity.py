"""`capacity(W)` and `capacity(W, costs, budget)`, with the proof that the input is optimal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from exactropy.distributions.channel import Channel
from exactropy.distributions.finite import Distribution, outcome_tree, shown
from exactropy.evaluation.channels.arguments import channel_of, for_each, one_of
from exactropy.evaluation.channels.writing import (
    Solved,
    brief,
    information_steps,
    listing,
    squeezed,
    table,
)
from exactropy.evaluation.constructors import numbers
from exactropy.evaluation.evaluator import Evaluator
from exactropy.evaluation.things import Explained, Working
from exactropy.exact.value import Value
from exactropy.measures.shannon import kl_divergence
from exactropy.optimization.channels import capacity as solver
from exactropy.optimization.channels.optimum import Method, Optimum
from exactropy.syntax.build import add
from exactropy.syntax.derivation import Block, Phrase, Step
from exactropy.syntax.tree import Apply, Log, Node

_DEFINITION = Phrase(
    "The capacity is the greatest mutual information of input and output, over all input "
    "distributions. It is at least that of any input distribution, and at most the greatest "
    "divergence of a row from any output distribution.",
    "信道容量是输入与输出的互信息在所有输入分布上的最大值。它不小于任一输入分布的互信息，"
    "也不大于各行相对于任一输出分布的散度的最大值。",
)
_WITH_BUDGET = Phrase(
    "Here the mean cost must be at most {0}, so the upper bound takes from each divergence a "
    "multiplier times the excess of that input's cost over {0}. The multiplier is {1}.",
    "此处平均代价不得超过{0}，故上界中各散度须减去乘子与该输入代价超出{0}的部分之积。乘子为{1}。",
)
_WITH_BUDGET_ALONE = Phrase("Here the mean cost must be at most {0}.", "此处平均代价不得超过{0}。")
_ONLY_CHEAPEST = Phrase(
    "The budget {0} allows only the cheapest inputs.", "预算{0}只允许使用代价最低的输入。"
)
_DUPLICATES = Phrase("Of equal rows, only one is needed.", "相同的行只需保留一行。")
_METHODS = {
    Method.SYMMETRY: Phrase(
        "By symmetry all rows are equally far from their average, so equal masses make the two "
        "bounds meet.",
        "由对称性，各行相对于其平均的散度相同，故等概率输入使上下界相等。",
    ),
    Method.SQUARE: Phrase(
        "The bounds meet if every row in use has the same divergence from the output distribution. "
        "These equations are linear in the logarithms of the output's masses, and determine them "
        "up to a common factor, counting proportional columns as one output: {0}.",
        "若所用各行相对于输出分布的散度都相同，则上下界相等。这些方程关于输出概率的对数是线性的，"
        "将成比例的列视为同一输出，可在相差一个公因子的意义下解出：{0}。",
    ),
    Method.BUDGET: Phrase(
        "Without the budget the best input would cost more, and mutual information is concave, so "
        "the best input spends the whole budget.",
        "不加约束时的最优输入超出预算，而互信息是凹函数，故最优输入恰好用尽预算。",
    ),
    Method.CONDITIONS: Phrase(
        "The two bounds meet exactly for this input.", "对下列输入分布，上下界恰好相等。"
    ),
    Method.BOUNDS: Phrase(
        "No closed form was found. The input was located numerically, and both bounds were then "
        "evaluated in interval arithmetic.",
        "未找到闭式解。先用数值方法求出输入分布，再用区间算术计算上下界。",
    ),
}
_WHERE_INVERTIBLE = Phrase(
    "The formula holds wherever the rows are linearly independent.", "该公式在各行线性无关时成立。"
)
_NORMALISER = Phrase("the output's masses sum to 1", "输出概率之和为 1")
_HEADER = (Phrase("input", "输入"), Phrase("optimal mass", "最优权重"))
_DIVERGENCE, _COST = Phrase("divergence", "散度"), Phrase("cost", "代价")


@dataclass
class _Solution:
    evaluator: Evaluator
    node: Apply
    channel: Channel
    budget: solver.Budget | None
    optimum: Optimum

    @staticmethod
    def of(evaluator: Evaluator, node: Apply) -> _Solution:
        matrix, *constraint = one_of(node, "W", "W,costs,budget")
        channel, budget = channel_of(evaluator, matrix), None
        if constraint:
            costs = numbers(for_each(evaluator, constraint[0], channel.inputs), constraint[0])
            budget = solver.Budget(costs, evaluator.value(constraint[1]))
        return _Solution(evaluator, node, channel, budget, solver.capacity(channel, budget))

    def argument(self) -> Iterator[Block]:
        """Why the input is optimal."""
        optimum = self.optimum
        yield _DEFINITION
        if self.budget:
            yield self._constraint(self.budget)
        elif len(optimum.letters) < len(self.channel):
            yield _DUPLICATES
        yield _METHODS[optimum.method](listing(map(shown, optimum.scaled_outputs)))
        if optimum.law:
            yield self._table(optimum.law)
        if optimum.method is Method.SQUARE and self.channel.is_symbolic:
            yield _WHERE_INVERTIBLE

    def _constraint(self, budget: solver.Budget) -> Phrase:
        most = shown(budget.most)
        if all(cost.compare(budget.most) in (0, 1) for cost in budget.costs):
            return _ONLY_CHEAPEST(most)
        if self.optimum.law is None:
            return _WITH_BUDGET_ALONE(most)
        return _WITH_BUDGET(most, brief(self.evaluator.base.of_nats(self.optimum.slope)))

    def _table(self, p: Distribution) -> Block:
        costs = self.budget.costs if self.budget else ()
        output = None if self.optimum.nats.is_symbolic else self.channel.output(p)

        def cells(x: int, mass: Value) -> list[Node]:
            row = [outcome_tree(p.outcomes[x]), brief(mass), *map(brief, costs[x : x + 1])]
            return [*row, self._divergence(x, mass, output)] if output else row

        header = [*_HEADER, *[_COST] * bool(costs), *[_DIVERGENCE] * bool(output)]
        return table(header, (cells(x, mass) for x, mass in enumerate(p)))

    def _divergence(self, x: int, mass: Value, output: Distribution) -> Node:
        """On the support, the optimality conditions give it."""
        nats = self.optimum.nats if mass else kl_divergence(self.channel.rows[x], output)
        if mass and self.budget and self.optimum.slope:
            nats += self.optimum.slope * (self.budget.costs[x] - self.budget.most)
        return self.evaluator.base.of_nats(nats).decimal_tree()

    def working(self) -> Working:
        optimum, before = self.optimum, list(self.argument())
        if optimum.method is Method.BOUNDS:
            return Working(before=before + squeezed(self.evaluator, self.node, optimum))
        if optimum.method is Method.SQUARE:
            whole = add(map(shown, optimum.scaled_outputs))
            return Working([Step("=", Log(whole, self.evaluator.base.tree()), _NORMALISER)], before)
        return Working(information_steps(optimum.certified_law(), self.channel), before)


def capacity(evaluator: Evaluator, node: Apply) -> Explained:
    solution = _Solution.of(evaluator, node)
    value = Solved(evaluator.base.of_nats(solution.optimum.nats), solution.optimum)
    return Explained(value, solution.working, is_information=True)


def optimal_input(evaluator: Evaluator, node: Apply) -> Explained:
    solution = _Solution.of(evaluator, node)
    law = solution.optimum.certified_law()
    return Explained(law, lambda: Working(before=list(solution.argument())))
