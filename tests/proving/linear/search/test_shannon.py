import random
from fractions import Fraction
from itertools import combinations

import pytest

from exactropy.proving.linear.forms import combine, members, union
from exactropy.proving.linear.problem import DENIAL, Case, Constraint
from exactropy.proving.linear.search.pools import elemental_inequalities
from exactropy.proving.linear.search.program import Gap
from exactropy.proving.linear.search.shannon import quick_contradiction, settle
from exactropy.proving.linear.search.symmetry import symmetric_contradiction
from exactropy.proving.linear.verifier import verify


def denying(form, size):
    return Case(size, 2**size - 1, (Constraint({}, ">", form, DENIAL),))


def elemental(size):
    return list(elemental_inequalities(list(members(2**size - 1))))


@pytest.mark.parametrize(("size", "count"), [(2, 3), (3, 9), (4, 28), (8, 1800)])
def test_the_number_of_elemental_inequalities_is_yeungs(size, count):
    assert len(set(elemental(size))) == count


@pytest.mark.parametrize("size", [3, 5, 7])
@pytest.mark.parametrize(
    "weights", [[1, 2, 3], [Fraction(123456789, 10**9), Fraction(3, 7)], [1, Fraction(1, 10**25)]]
)
def test_any_sum_of_elemental_inequalities_is_proved_exactly(size, weights):
    chance = random.Random(size)
    for _ in range(4):
        chosen = chance.sample(elemental(size), 2 * size)
        case = denying(combine((chance.choice(weights), q.form()) for q in chosen), size)
        verify(case, quick_contradiction(case) or settle(case, size))


def test_hans_inequality_between_halves_needs_no_complete_program():
    def mean_entropy_per_variable(k, sign):
        sets = list(map(union, combinations(members(255), k)))
        return [(Fraction(sign, k * len(sets)), {variables: 1}) for variables in sets]

    case = denying(combine(mean_entropy_per_variable(4, 1) + mean_entropy_per_variable(5, -1)), 8)
    verify(case, quick_contradiction(case))


@pytest.mark.parametrize("classes", [[0b111111], [0b000111, 0b111000], [0b1, 0b110, 0b111000]])
def test_a_symmetric_claim_is_proved_by_an_average_over_orbits(classes):
    def orbit(quantity):
        return tuple((part & group).bit_count() for part in quantity for group in classes)

    everyone = [*elemental(6), *(q._replace(left=q.right, right=q.left) for q in elemental(6))]
    chosen = set(map(orbit, [everyone[0], *random.Random(0).sample(everyone, 3)]))
    case = denying(combine((1, q.form()) for q in everyone if orbit(q) in chosen), 6)
    verify(case, symmetric_contradiction(case))


def test_a_claim_outside_the_shannon_cone_is_known_to_be_unless_it_is_too_large():
    case = denying({0b001: 1, 0b010: 1, 0b100: -1}, 3)
    assert settle(case, most_blocks=3) is Gap.CERTAIN
    assert settle(case, most_blocks=2) is Gap.UNTRIED
