import random

import pytest
from flint import fmpq
from scipy.optimize import linprog

from exactropy.exact.field import dot
from exactropy.exact.simplex import Farkas, Feasible, nonnegative_solution


def assert_certified(answer, rows, rhs):
    if isinstance(answer, Feasible):
        assert all(weight > 0 for weight in answer.weights.values())
        assert [sum(w * row[j] for j, w in answer.weights.items()) for row in rows] == rhs
    else:
        assert dot(answer.y, rhs) > 0
        assert all(dot(answer.y, column) <= 0 for column in zip(*rows, strict=True))


@pytest.mark.parametrize("seed", range(4))
def test_degenerate_programs_get_the_verdict_of_an_independent_solver(seed):
    rng = random.Random(seed)
    for _ in range(40):
        height, width = rng.randint(1, 6), rng.randint(1, 9)
        rows = [[rng.randint(-2, 2) for _ in range(width)] for _ in range(height)]
        rows.append([a + b for a, b in zip(rows[0], rows[-1], strict=True)])
        rhs = [rng.choice([0, 0, 1, -1]) for _ in range(height)]
        rhs.append(rhs[0] + rhs[-1] + rng.choice([0, 0, 0, 1]))
        answer = nonnegative_solution(rows, rhs)
        assert_certified(answer, rows, rhs)
        assert isinstance(answer, Feasible) == linprog([0] * width, A_eq=rows, b_eq=rhs).success


@pytest.mark.parametrize("width", [3, 2000])
@pytest.mark.parametrize(("miss", "kind"), [(1, Farkas), (0, Feasible), (-1, Feasible)])
def test_a_miss_far_below_float_tolerance_is_seen(width, miss, kind):
    rows = [[1] * width, list(range(1, width + 1))]
    rhs = [1, width + fmpq(miss, 10**40)]
    answer = nonnegative_solution(rows, rhs)
    assert isinstance(answer, kind)
    assert_certified(answer, rows, rhs)


def test_entries_beyond_the_range_of_floats_are_taken():
    rows = [[1] * 2000, [10**400 * j for j in range(2000)]]
    rhs = [1, fmpq(10**400, 3)]
    assert_certified(nonnegative_solution(rows, rhs), rows, rhs)
