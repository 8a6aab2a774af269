import json

import pytest

import exactropy as ex
from exactropy.evaluation.channels import FUNCTIONS
from exactropy.syntax.derivation import Chain
from exactropy.syntax.print_text import to_text

GIVEN = ["p=(1/2,1/3,1/6)", "W=[[0.8,0.1,0.1],[0.1,0.7,0.2],[0.4,0.4,0.2]]"]
CALLS = [
    "BSC(0.1)",
    "BEC(0.1)",
    "ZChannel(0.1)",
    "symmetric_channel(3,0.1)",
    "cascade(W,W)",
    "parallel(W,BSC(0))",
    "output(p,W)",
    "joint(p,W)",
    "posterior(p,W)",
    "posterior(p,W,1)",
    "channel_information(p,W)",
    "capacity(W)",
    "capacity(BEC(1/3))",
    "capacity(ZChannel(1/3))",
    "capacity([[1,0],[0,1],[1/2,1/2],[0,1]])",
    "capacity(W,(0,1,2),1/4)",
    "capacity(BSC(0.1),(0,1),1/4)",
    "capacity(W,(0,0,1),0)",
    "optimal_input(W)",
    "rate_distortion(p,0)",
    "rate_distortion(p,0.1)",
    "rate_distortion(p,0.4)",
    "rate_distortion(p,1)",
    "rate_distortion(p,[[0,1,4],[1,0,1],[4,1,0]],0.3)",
    "test_channel(p,0.1)",
    "gaussian_capacity(3,(1,2,6))",
    "water_filling(3,(1,2,6))",
    "gaussian_rate_distortion((1,4),3)",
    "reverse_water_filling((1,4),3)",
    "huffman(p,3,2)",
    "shannon_code(p)",
    "shannon_fano_elias(p)",
    "lengths(huffman(p))",
    "expected_length(huffman(p))",
    'redundancy(("0","10","11"),p)',
    "kraft((1,2,2),3)",
    'uniquely_decodable(("0","01","10"))',
    'arithmetic_interval(p,"021")',
    "arithmetic_code(p,(0,2,1))",
    "typical_size(p,6,0.1)",
    "typical_probability(p,6,0.1)",
    "stationary(W)",
    "period(W)",
    "entropy_rate(W)",
    "entropy_rate([[1,0,0],[1/3,1/3,1/3],[0,0,1]],p)",
    "entropy_rate_bounds(W,(0,1,0),2)",
]


def test_every_function_is_tried_below():
    assert {call.partition("(")[0] for call in CALLS} == set(FUNCTIONS)


@pytest.mark.parametrize("call", CALLS)
def test_each_step_of_a_derivation_is_true_and_every_format_renders(call):
    answer = ex.evaluate(call, *GIVEN)
    for chain in (block for block in answer.derivation().blocks if isinstance(block, Chain)):
        start = ex.evaluate(to_text(chain.start), *GIVEN)
        if isinstance(start, ex.Truth):
            assert start.holds
        for step in chain.steps if isinstance(start, ex.Result) else ():
            digits = 30 if step.sign == "=" else 15
            assert ex.evaluate(to_text(step.tree), *GIVEN).digits(digits) == start.digits(digits)
    assert answer.render("latex", steps=True, lang="zh") != answer.render("markdown", steps=True)
    assert json.loads(answer.render("json", steps=True))["steps"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("capacity(V)", "row 2 of V sums to 9/10"),
        ("entropy_rate(V)", "row 2 of V sums to 9/10"),
        ("capacity(1/2)", "is not a matrix"),
        ("capacity(p)", "not a list of rows"),
        ("capacity(W,p)", r"Write capacity\(W\) or capacity\(W,costs,budget\)"),
        ("capacity(W,(0,1),1)", "2 entries where 3 are needed"),
        ("output((1/2,1/2),W)", "2 probabilities for a matrix of 3 rows"),
        ("huffman(p,1)", "from 2 to 36 digits"),
        ("uniquely_decodable((0,10,11))", "Put each in quotes"),
        ('expected_length(("0","1"))', "has no source"),
        ('arithmetic_code(p,"3")', "not an outcome"),
        ("kraft((1,1/2))", "whole number"),
        ("typical_size(p,0,1)", "at least 1"),
        ("period([[1,0,0],[0,0,1],[0,1,0]])", "different periods"),
    ],
)
def test_bad_arguments_are_explained(call, message):
    with pytest.raises(ex.InputError, match=message):
        ex.evaluate(call, *GIVEN, "V=[[0.5,0.5],[0.3,0.6]]")


@pytest.mark.parametrize(
    "claim",
    [
        'huffman(p) == ("0","10","11")',
        'shannon_code({a:1/4,b:3/4}) == {b:"0",a:"11"}',
        'uniquely_decodable(("0","01")) == "yes"',
        'arithmetic_code((1/2,1/2),"10") == "101"',
        "cascade(BSC(0.1),BSC(0.1)) == BSC(0.18)",
        "entropy_rate_bounds(W,(a,b,a),2) == entropy_rate_bounds(W,(0,1,0),2)",
        "I(p,W) == channel_information(p,W)",
    ],
)
def test_results_that_are_not_numbers_can_be_compared_too(claim):
    assert ex.evaluate(claim, *GIVEN).holds


def test_labelled_costs_and_distortions_match_by_name():
    channel = "W={a:[1,0],b:[1/2,1/2]}"
    assert ex.evaluate("capacity(W,{b:1,a:0},1/5) == capacity(W,(0,1),1/5)", channel).holds
    table = "d={b:{x:2,y:0},a:{x:0,y:1}}"
    named = ex.evaluate("rate_distortion({a:1/3,b:2/3},d,1/5)", table)
    assert named.digits() == ex.evaluate("rate_distortion((1/3,2/3),[[0,1],[2,0]],1/5)").digits()
