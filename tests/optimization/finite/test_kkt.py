"""Random problems, many of them degenerate, against conditions checked apart from the solver."""

import random
from fractions import Fraction

import mpmath
import pytest
from flint import arb

import exactropy as ex
from exactropy.exact.balls import precision
from exactropy.optimization.finite.dual import Dual
from exactropy.optimization.finite.family import Family, Group
from exactropy.optimization.finite.kkt import accept
from exactropy.optimization.newton import minimize

DIGITS = 60


def random_problem(seed):
    """Targets inside the hull, on a face, a hair from one, or outside; rows may be dependent."""
    rng = random.Random(seed)
    size = rng.choice([2, 3, 4, 6, 9, 120])
    columns = [
        [rng.randint(-3, 3) for _ in range(size)]
        if rng.random() < 0.6
        else [i**k for i in range(size)]
        for k in range(1, rng.randint(2, 4))
    ]
    if rng.random() < 0.4:
        columns.append([a + 2 * b for a, b in zip(columns[0], columns[-1], strict=True)])
    hair = Fraction(1, 10 ** rng.choice([5, 20, 40]))
    weights = [rng.choice([0, 0, hair, 1])] * size
    for _ in range(rng.randint(1, 3)):
        weights[rng.randrange(size)] += 1
    targets = [Fraction(dot(weights, column), sum(weights)) for column in columns]
    targets[0] += rng.choice([0, 0, 0, 0, hair, -1])
    signs = [rng.choice(["=", "=", "<=", ">="]) for _ in columns]
    counts = [1, *(rng.randint(0, 4) for _ in range(size - 1))]
    return columns, targets, signs, counts if rng.random() < 0.3 else [1] * size


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def check_bound(bound, outcomes, columns, targets, signs):
    """The constraints imply mean >= 0 for the excess, which is returned; nowhere is it positive."""
    direction = 1 if "highest" in bound else -1
    weights = {int(j): direction * Fraction(c) for j, c in bound["coefficients"].items()}
    assert all(signs[j] == "=" or (c > 0) == (signs[j] == ">=") for j, c in weights.items())
    excess = {
        i: sum(c * (columns[j][i] - targets[j]) for j, c in weights.items()) for i in outcomes
    }
    assert max(excess.values()) <= 0
    return excess, {j for j in weights if signs[j] != "="}


@pytest.mark.parametrize("seed", range(200))
def test_a_solution_meets_the_kkt_conditions_and_a_refusal_has_a_farkas_vector(seed):
    columns, targets, signs, counts = random_problem(seed)
    prior = ex.Distribution.from_counts(counts)
    rows = list(zip(*columns, strict=True))
    result = ex.maxent(features=rows, targets=targets, signs=signs, prior=prior, base="e")
    outcomes, forced = [i for i, count in enumerate(counts) if count], set()
    if result.status == "infeasible":
        excess, _ = check_bound(result.certificate["bound"], outcomes, columns, targets, signs)
        assert max(excess.values()) < 0
        return
    for face in result.certificate["faces"]:
        known = ["=" if j in forced else sign for j, sign in enumerate(signs)]
        excess, tight = check_bound(face["bound"], outcomes, columns, targets, known)
        outcomes, forced = [i for i in outcomes if excess[i] == 0], forced | tight
    assert list(result.distribution.support) == outcomes
    with mpmath.workdps(DIGITS + 20):
        p, multipliers = (
            [v.to_mpmath(DIGITS) for v in vs] for vs in (result.probabilities, result.multipliers)
        )
        error = mpmath.mpf(10) ** (12 - DIGITS)
        assert abs(sum(p) - 1) < error
        assert (
            abs(result.entropy.to_mpmath(DIGITS) + sum(p[i] * mpmath.log(p[i]) for i in outcomes))
            < error
        )
        for i in outcomes:
            log_ratio = mpmath.log(
                p[i] * sum(counts) / counts[i] * result.partition.to_mpmath(DIGITS)
            )
            assert abs(log_ratio - dot(multipliers, rows[i])) < error
        for j, (sign, multiplier) in enumerate(zip(signs, multipliers, strict=True)):
            excess = dot(p, columns[j]) - mpmath.mpf(targets[j].numerator) / targets[j].denominator
            side = {"=": 0, ">=": 1, "<=": -1}[sign]
            assert abs(excess) < error or (multiplier == 0 and side * excess > 0)
            assert side * multiplier >= 0 or j in forced


@pytest.mark.parametrize(("row", "binds"), [([-3, -1, 1], False), ([-1, 1, 3], True)])
def test_a_wrong_guess_at_the_active_set_is_refused(row, binds):
    dual = Dual(Family((row,), (Group(0, 3, 1),)))
    with precision(128):
        assert accept(dual, minimize(dual, [arb(0)], [0]), [0]) is not None
        guess = [abs(minimize(dual, [arb(0)])[0]) * binds]
        assert accept(dual, guess, [0]) is None


@pytest.mark.parametrize("radius", [0, 1e-9, 1e-2])
def test_the_hessian_from_floats_holds_the_true_one_across_the_box(radius):
    rng = random.Random(1)
    rows = tuple([rng.randint(-(10**25), 10**25) for _ in range(400)] for _ in range(3))
    dual = Dual(Family(rows, (Group(0, 400, 1),), [rng.randint(1, 99) for _ in range(400)]))
    with precision(128):
        rough = dual.jacobian([arb(x, radius) for x in (30, -2, 0.5)])
    with precision(300):
        for corner in (-radius, radius):
            assert rough.contains(dual.jacobian([arb(x) + corner for x in (30, -2, 0.5)]))
