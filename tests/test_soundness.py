"""Seeded abuse: true derivations with one thing changed, and calls with arguments of any kind."""

import contextlib
import random
import re

import pytest

import exactropy as ex
from exactropy.evaluation.builtins import builtin_names

# What can be changed in a line of LaTeX, and into what.
MUTATIONS = [
    (r"(?<=\\frac\{)[0-9]+", lambda m: str(int(m[0]) + 1)),
    (r" \+ ", " - "),
    (r"\\log_\{2\}", r"\\ln"),
]


@pytest.mark.parametrize("formula", ["H(p)", "H(p,q)", "KL(p||q)", "renyi(p,3)"])
def test_no_mutated_step_of_a_true_derivation_is_proved(formula):
    generator = random.Random(formula)
    p, q = (ex.Distribution.from_counts(generator.sample([3, 5, 7, 11, 13], 3)) for _ in "pq")
    derivation = ex.evaluate(formula, p=p, q=q).derivation()
    setup = ex.Derivation(derivation.blocks[:-1]).latex()
    chain = derivation.to_list()[-1]
    true = [step["latex"] for step in chain["steps"][1:-1]]
    false = sorted(
        {re.sub(*mutation, side, count=1) for side in true for mutation in MUTATIONS} - {*true}
    )
    claims = (f"Hence $${chain['start']['latex']} = {side}$$" for side in true + false)
    steps = ex.check(text="\n\n".join([setup, *claims])).steps
    proved = [step.verdict == "proved" for step in steps[-len(true + false) :]]
    assert false
    assert proved == [True] * len(true) + [False] * len(false)


GIVEN = [
    "p=(1/2,1/4,1/4)",
    "q=(1/2,1/2,0)",
    "w={a: 3/4, b: 1/4}",
    "X,Y=[[1/8,1/8],[1/4,1/2]]",
    "W=[[1,0],[1/2,1/2]]",
    'c=("0","10")',
    "f(u)=u^2",
    "0<t<1",
]
ARGUMENTS = [*"pqwXYWcfta012", "-1", "1/2", "oo", "(1,2)", "X=0", '"s"', "1..3", "(p,q)", "t^2"]


def test_any_call_ends_in_an_answer_or_in_one_of_our_errors():
    generator, answered = random.Random(6), 0
    calls = ["series((1,2),p)", "at(c)"] + [
        f"{name}({','.join(generator.choices(ARGUMENTS, k=generator.randint(1, 3)))})"
        for name in builtin_names() * 10
    ]
    for call in calls:
        with contextlib.suppress(ex.ExactropyError):
            answered += bool(ex.evaluate(call, *GIVEN).render("json", steps=True))
    assert answered > 30
