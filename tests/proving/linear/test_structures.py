import random

import pytest

from exactropy.proving.linear.forms import Information
from exactropy.proving.linear.problem import DENIAL, Case, Constraint
from exactropy.proving.linear.search.shannon import settle
from exactropy.proving.linear.structures import Function, Network
from exactropy.proving.linear.verifier import Contradiction

SIZE = 5


def follows_from_definition(structure, quantity):
    defining = [Constraint(q.form(), "=", {}, 0) for q in structure.definition()]
    denial = Constraint(quantity.form(), ">", {}, DENIAL)
    return isinstance(settle(Case(SIZE, 2**SIZE - 1, (denial, *defining)), SIZE), Contradiction)


def random_quantities(chance):
    for _ in range(25):
        left, right = (1 << i for i in chance.sample(range(SIZE), 2))
        yield Information(left, right, chance.randrange(2**SIZE) & ~left & ~right)


@pytest.mark.parametrize("seed", range(6))
def test_d_separation_finds_exactly_the_independences_that_a_network_implies(seed):
    chance = random.Random(seed)
    network = Network({1 << i: chance.randrange(1 << i) for i in range(SIZE)})
    for quantity in random_quantities(chance):
        assert network.forces(quantity) == follows_from_definition(network, quantity)


def test_a_function_forces_only_what_its_definition_implies():
    function = Function(values=0b00011, arguments=0b00100)
    forced = [q for q in random_quantities(random.Random(0)) if function.forces(q)]
    assert forced
    assert all(follows_from_definition(function, quantity) for quantity in forced)


def test_a_network_says_nothing_of_variables_outside_it():
    assert not Network.of_independent([1, 2]).forces(Information(1, 2, given=4))
