import pickle

import pytest

import exactropy as ex

P = {"a": 0.5, "b": 0.25, "c": 0.25}


def test_a_code_knows_its_words_and_its_numbers():
    code = pickle.loads(pickle.dumps(ex.huffman_code(P)))
    assert code.words == {"a": "0", "b": "10", "c": "11"}
    assert [code.expected_length, code.redundancy, code.kraft_sum] == [1.5, 0, 1]
    assert code.decode(code.encode("cab")) == list("cab")


def test_a_code_for_the_wrong_source_wastes_the_divergence():
    truth = {"c": 0.5, "a": 0.3, "b": 0.2}
    assert ex.shannon_code(P).redundancy == 0
    assert ex.redundancy(ex.shannon_code(P), truth) == ex.kl_divergence(truth, P)


def test_words_are_text_and_never_numbers():
    assert ex.kraft_sum(["0", "00", "010"]) == ex.kraft_sum([1, 2, 3]) == 0.875
    assert ex.uniquely_decodable(["0", "01"])
    assert not ex.uniquely_decodable(["0", "00"])


@pytest.mark.parametrize(
    ("message", "ends"),
    [("ba", [0.5, 0.625]), (["b", "a"], [0.5, 0.625]), ("", [0, 1]), ([], [0, 1])],
)
def test_a_message_is_text_or_a_list(message, ends):
    assert list(ex.arithmetic_interval(P, message)) == ends


def test_the_tolerance_of_a_typical_set_is_in_the_unit_of_the_base():
    assert ex.typical_size(P, 2, 0.4) == 4
    assert ex.typical_size(P, 2, 0.4, base="e") == 9
