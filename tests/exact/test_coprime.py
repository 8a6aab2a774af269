import math
import random
from fractions import Fraction
from itertools import combinations

import pytest

from exactropy.exact.coprime import coprime_logs


def power_product(logs):
    return math.prod(Fraction(key) ** c for key, c in logs.items())


@pytest.mark.parametrize("seed", range(20))
def test_the_basis_is_coprime_and_the_sum_unchanged(seed):
    generator = random.Random(seed)
    factors = [generator.getrandbits(generator.choice([8, 40, 90])) + 2 for _ in range(12)]
    keys = (math.prod(generator.choices(factors, k=generator.randint(1, 6))) for _ in range(25))
    logs = {key: generator.randint(-3, 3) for key in keys}
    basis = coprime_logs(logs)
    assert all(math.gcd(a, b) == 1 for a, b in combinations(basis, 2))
    assert power_product(basis) == power_product(logs)


def test_high_powers_are_taken_out_at_once():
    prime = 2**127 - 1
    assert coprime_logs({10**100_000: 1, prime**500: 1, prime: 2}) == {
        2: 10**5,
        5: 10**5,
        prime: 502,
    }
