"""Capacity, rate-distortion and Markov chains.

A matrix is a `Channel`, nested lists or dicts, an array, or a formula such as "BSC(1/10)".
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

from exactropy.api.evaluation import BaseLike, scope
from exactropy.api.results import Listing, Result
from exactropy.distributions.channel import Channel, table_of
from exactropy.distributions.finite import Distribution
from exactropy.distributions.masses import entries_of, label_of
from exactropy.errors import InputError
from exactropy.evaluation.channels.arguments import channel_of
from exactropy.evaluation.channels.distortion import fidelity_of
from exactropy.evaluation.evaluator import Evaluator
from exactropy.evaluation.things import Array, Thing
from exactropy.exact.functions import minimum
from exactropy.exact.value import DEFAULT_DIGITS, Value, ValueLike
from exactropy.syntax.build import call
from exactropy.syntax.tree import Apply, Name


class Capacity(Result):
    """A capacity, with an input distribution that reaches it."""

    formula: Apply

    @property
    def input(self) -> Distribution:
        law: Distribution = self.value.optimum.certified_law()
        return law

    @property
    def output(self) -> Distribution:
        return channel_of(self._evaluator, self.formula.arguments[0]).output(self.input)

    def to_dict(self, digits: int = DEFAULT_DIGITS) -> dict[str, Any]:
        law = self.value.optimum.law
        return super().to_dict(digits) | {"input": law and [mass.to_dict(digits) for mass in law]}


class RateDistortion(Result):
    """A point R(D), with the test channel that reaches it if the source is finite."""

    formula: Apply

    @property
    def reproduction(self) -> Distribution:
        self._evaluator.distribution(self.formula.arguments[0])  # refuses a Gaussian source
        law: Distribution = self.value.optimum.certified_law()
        return law

    @property
    def test_channel(self) -> Channel:
        *data, level = self.formula.arguments
        fidelity = fidelity_of(self._evaluator, data)
        return fidelity.test_channel(self._evaluator.value(level), self.value.optimum)


def called(name: str, base: BaseLike = 2, /, **arguments: Any) -> tuple[Evaluator, Apply, Thing]:
    """A built-in function on those of `arguments` that are given: all that a result is made of."""
    given = {key: data for key, data in arguments.items() if data is not None}
    evaluator, formula = scope(given, base=base), call(name, *map(Name, given))
    return evaluator, formula, evaluator.thing(formula)


def _stochastic(matrix: Any, name: str) -> Any:
    return matrix if isinstance(matrix, str | Listing) else Channel.of(matrix, name)


def channel_information(p: Any, channel: Any, *, base: BaseLike = 2) -> Result:
    """The mutual information of a channel's input, with the distribution `p`, and its output."""
    return Result(*called("channel_information", base, p=p, W=_stochastic(channel, "W")))


def capacity(
    channel: Any, costs: Any = None, budget: ValueLike | None = None, *, base: BaseLike = 2
) -> Capacity:
    """The greatest mutual information; with `costs`, over inputs of mean cost at most `budget`."""
    if (costs is None) != (budget is None):
        raise InputError("costs and a budget go together", hint="Give both, or neither.")
    return Capacity(*called("capacity", base, W=_stochastic(channel, "W"), c=costs, B=budget))


def gaussian_capacity(power: ValueLike, noise: Any, *, base: BaseLike = 2) -> Result:
    """Per use of a Gaussian channel, or of several in parallel if `noise` lists their variances."""
    return Result(*called("gaussian_capacity", base, S=power, N=noise))


def water_filling(power: ValueLike, noise: Any) -> Listing:
    """The best split of `power` among parallel Gaussian channels with these noise variances."""
    return Listing(*called("water_filling", S=power, N=noise))


def rate_distortion(
    p: Any, level: ValueLike, *, distortion: Any = None, base: BaseLike = 2
) -> RateDistortion:
    """R(`level`) of the source `p`. `distortion` has a row for each letter; Hamming's if absent."""
    return RateDistortion(*called("rate_distortion", base, p=p, d=_table(distortion), D=level))


def distortion_range(p: Any, distortion: Any = None) -> tuple[Value, Value]:
    """The least distortion that can be met, and the least at which the rate is 0."""
    data = {"p": p} if distortion is None else {"p": p, "d": _table(distortion)}
    fidelity = fidelity_of(scope(data), list(map(Name, data)))
    return fidelity.least, minimum(*fidelity.constants)


def _table(matrix: Any) -> Any:
    if matrix is None or isinstance(matrix, str | Listing):
        return matrix
    rows, labels, columns = table_of(matrix, "the distortion matrix", missing=None)
    return Array([Array(list(map(Value, row)), columns) for row in rows], labels)


def gaussian_rate_distortion(variance: Any, level: ValueLike, *, base: BaseLike = 2) -> Result:
    """R(`level`) under squared error; with a list of variances, `level` is the total error."""
    return Result(*called("gaussian_rate_distortion", base, v=variance, D=level))


def reverse_water_filling(variance: Any, level: ValueLike) -> Listing:
    """The best split of a total squared error among independent Gaussian sources."""
    return Listing(*called("reverse_water_filling", v=variance, D=level))


def stationary_distribution(transitions: Any, start: Any = None) -> Listing:
    """The long-run share of time in each state. Its `value` is a `Distribution`."""
    return Listing(*called("stationary", P=_stochastic(transitions, "P"), s=start))


def entropy_rate(transitions: Any, start: Any = None, *, base: BaseLike = 2) -> Result:
    """Of a Markov chain. `start`, the law of the first state, is needed only where it matters."""
    return Result(*called("entropy_rate", base, P=_stochastic(transitions, "P"), s=start))


def entropy_rate_bounds(
    transitions: Any, observed: Any, length: int, start: Any = None, *, base: BaseLike = 2
) -> Listing:
    """A lower and an upper bound on the rate of a function of a chain, from words of `length`.

    `observed` has a label for each state, or a distribution of labels as in a hidden Markov model.
    """
    chain, f = _stochastic(transitions, "P"), _observations(observed)
    return Listing(*called("entropy_rate_bounds", base, P=chain, f=f, n=length, s=start))


def _observations(observed: Any) -> Any:
    if isinstance(observed, str | Listing | Channel):
        return observed
    entries, states = entries_of(observed)
    if all(isinstance(entry, Iterable) and not isinstance(entry, str) for entry in entries):
        return Channel.of(observed, "the matrix of observations")
    labels: list[Hashable] = list(map(label_of, entries))
    return Array(labels, states)
