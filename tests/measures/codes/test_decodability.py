import itertools

import pytest

from exactropy.measures.codes.decodability import decodability

WORDS = ["".join(w) for n in (1, 2, 3) for w in itertools.product("01", repeat=n)]


def test_every_small_code_agrees_with_a_search_for_collisions():
    for code in itertools.combinations(WORDS, 3):
        spelled = ["".join(m) for n in range(1, 6) for m in itertools.product(code, repeat=n)]
        race = decodability(code).ambiguity
        assert (race is None) == (len(set(spelled)) == len(spelled)), code
        if race:
            assert race.ahead != race.behind
            assert "".join(race.ahead) == "".join(race.behind)
            assert {*race.ahead, *race.behind} <= set(code)


@pytest.mark.parametrize("code", [["0", "0"], ["", "1"], ["1", "011", "01110", "1110", "10011"]])
def test_these_codes_are_ambiguous(code):
    assert decodability(code).ambiguity
