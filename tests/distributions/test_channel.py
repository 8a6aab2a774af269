import numpy as np
import pytest
import sympy

from exactropy import Channel, Distribution, InputError

Z = Channel.z("1/2")


@pytest.mark.parametrize(
    "matrix",
    [
        [[1, 0], [0.5, "1/2"]],
        np.array([[1, 0], [0.5, 0.5]]),
        sympy.Matrix([[2, 0], [1, 1]]) / 2,
        {0: {0: 1}, 1: {1: 0.5, 0: 0.5}},
        [Distribution([1, 0]), Distribution.uniform(2)],
    ],
)
def test_every_container_gives_the_same_channel(matrix):
    assert Channel(matrix) == Z == Channel.from_counts([[3, 0], [2, 2]])


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0.5, 0.5], [0.3, 0.6]], "row 2 of the matrix sums to 9/10"),
        ({"a": {"x": 1}, "b": {"y": 2}}, r'row 2 \("b"\) of the matrix sums to 2'),
        ({0.2: [1, 1]}, r"row 1 \(1/5\) of the matrix sums to 2"),
        ([[1, 0], [1.5, -0.5]], "2nd entry of row 2 of the matrix is negative"),
        ([[1, 0], [1]], "2nd row of the matrix differs in length"),
        ([0.5, 0.5], "not a list of rows"),
        ([], "not a list of rows"),
    ],
)
def test_a_bad_matrix_is_refused_naming_the_row(matrix, message):
    with pytest.raises(InputError, match=message):
        Channel(matrix)


def test_output_joint_and_posterior_follow_bayes_rule():
    p = ["1/4", "3/4"]
    assert Z.output(p) == Distribution(["5/8", "3/8"]) == Z.joint(p).marginal("Y")
    assert Z.posterior(p, 0) == Distribution(["2/5", "3/5"]) == Z.joint(p).given(Y=0)
    assert Z.reversed(p).output(Z.output(p)) == Distribution(p)


def test_an_output_that_cannot_occur_has_no_posterior():
    with pytest.raises(InputError, match="probability 0"):
        Z.posterior([1, 0], 1)


def test_labelled_inputs_match_by_name():
    channel = Channel({"a": [1, 0], "b": [0, 1]})
    assert list(channel.output({"b": 0.9, "a": 0.1})) == [0.1, 0.9]
    with pytest.raises(InputError, match='no row "c"'):
        channel.output({"c": 1})


def test_a_cascade_multiplies_the_matrices():
    bsc = Channel.binary_symmetric
    assert bsc(0.1).cascade(bsc(0.2)) == bsc(0.26)
    with pytest.raises(InputError, match="3 outputs cannot feed one with 2 inputs"):
        Channel.erasure(0.5).cascade(Z)


def test_a_product_multiplies_the_entries():
    assert Z.product(Channel.erasure("1/3"))[1, 0][0, "?"] * 6 == 1


@pytest.mark.parametrize("make", [Channel.binary_symmetric, Channel.erasure, Channel.z])
def test_a_named_channel_needs_a_probability(make):
    with pytest.raises(InputError, match="not a probability"):
        make(1.5)


def test_unnamed_outputs_feed_the_rows_that_bear_their_numbers():
    following = Channel({1: {"one": 1}, 0: {"zero": 1}})
    assert Channel([["9/10", "1/10"]]).cascade(following)[0]["zero"] == 0.9
