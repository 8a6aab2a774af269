"""The bounds must hold wherever they are evaluated, since the search is not trusted."""

import random

import pytest
from flint import arb, fmpq

import exactropy as ex
from exactropy.exact.balls import precision
from exactropy.optimization.channels.optimum import Estimate
from exactropy.optimization.channels.problems import CapacityProblem, DistortionProblem
from exactropy.optimization.channels.support import certified_optimum

CHANNEL = ex.Channel.from_counts([[7, 1, 1, 1], [1, 6, 3, 0], [2, 0, 2, 6]])
SOURCE, TABLE = ex.Distribution([0.5, 0.3, 0.2]), [[0, 1, 4], [1, 0, 1], [4, 1, 0]]


@pytest.mark.parametrize(
    ("problem", "solve"),
    [
        (CapacityProblem(CHANNEL, [-1, 0, 7]), lambda: ex.capacity(CHANNEL, [0, 1, 8], 1)),
        (
            DistortionProblem(SOURCE, TABLE, fmpq(1, 4)),
            lambda: ex.rate_distortion(SOURCE, 0.25, distortion=TABLE),
        ),
    ],
)
def test_the_bounds_hold_at_arbitrary_points(problem, solve):
    draw, nats = random.Random(0), solve().value.optimum.nats.enclosure(64)
    for _ in range(200):
        counts = [draw.randint(1, 30) ** 2 for _ in range(3)]
        with precision(64):
            point = [arb(count) / sum(counts) for count in counts]
            lower, upper = problem.bounds(point, arb(draw.expovariate(0.7)))
        assert lower < nats < upper


def test_a_wrong_support_is_never_certified():
    useless = ex.Channel.from_counts([[8, 1, 1], [1, 7, 2], [4, 4, 2]])
    with precision(128):
        everything = Estimate([arb(0.5)] * 4, [0, 1, 2])
        assert certified_optimum(CapacityProblem(useless, [-1] * 3), everything) is None
        system, _ = certified_optimum(
            CapacityProblem(CHANNEL, [-1] * 3), everything._replace(support=[0, 1])
        )
    assert system.groups == [[0], [1], [2]]
