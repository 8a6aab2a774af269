import pickle

import pytest
from flint import arb, arb_mat

from exactropy.exact.balls import precision
from exactropy.optimization.krawczyk import certify
from exactropy.optimization.newton import find_zero, minimize


class CircleAndLine:
    """x^2 + y^2 = 4 and y = x + gap."""

    def __init__(self, gap):
        self.gap = gap

    def residual(self, point):
        x, y = point
        return [x * x + y * y - 4, y - x - self.gap]

    def jacobian(self, point):
        return arb_mat([[2 * point[0], 2 * point[1]], [-1, 1]])


class Exponentials:
    """The sum of exp(x_i) - c_i x_i, least at x_i = ln c_i."""

    def __init__(self, *slopes):
        self.slopes = slopes

    def value(self, point):
        return sum(x.exp() - c * x for x, c in zip(point, self.slopes, strict=True))

    def residual(self, point):
        return [x.exp() - c for x, c in zip(point, self.slopes, strict=True)]

    def jacobian(self, point):
        return arb_mat([[x.exp() * (x is y) for y in point] for x in point])


def solved(gap):
    system = CircleAndLine(gap)
    with precision(64):
        return certify(system, find_zero(system, [arb(30), arb(5)]))


@pytest.mark.parametrize("bits", [10, 100, 5000])
def test_a_root_refines_to_any_precision_and_keeps_the_true_zero(bits):
    ball = solved(0).enclosure(bits)[0]
    with precision(2 * bits + 200):
        assert ball.contains(arb(2).sqrt())
        assert ball.rad() < arb(2) ** -bits


def test_a_system_without_a_zero_gets_no_certificate():
    assert solved(3) is None


def test_a_point_far_from_the_zero_gets_no_certificate():
    with precision(64):
        assert certify(CircleAndLine(0), [arb(1) / 10, arb(1) / 10]) is None


def test_a_root_still_refines_after_pickling():
    with precision(2000):
        ball = pickle.loads(pickle.dumps(solved(0))).enclosure(900)[1]
        assert ball.contains(arb(2).sqrt())
        assert ball.rel_accuracy_bits() > 890


def test_a_bound_is_met_exactly_and_left_when_it_does_not_bind():
    with precision(100):
        held, free = minimize(Exponentials(arb(1) / 2, 5), [arb(3), arb(0)], nonnegative=[0, 1])
        assert held.is_zero()
        assert abs(free - arb(5).log()) < 1e-25


def test_a_minimum_a_thousand_newton_steps_away_is_reached():
    with precision(100):
        (x,) = minimize(Exponentials(arb(10) ** -400), [arb(0)])
        assert abs(x + 400 * arb(10).log()) < 1e-20
