"""Proofs about sums and real variables. No peer has sums over unknown distributions."""

import random

import sympy
from harness import Race, report, seconds

import exactropy as ex


def weights():
    return random.randint(2, 999), random.randint(2, 999)


def logistic_loss():
    """The slope of a logistic loss less its closed form, as a formula that is zero."""
    a, b = random.sample(range(1, 6), 2)
    s = f"(1/(1 + exp(-{a}*z/{b})))"
    return f"diff(-y*ln({s}) - (1 - y)*ln(1 - {s}), z) - {a}*({s} - y)/{b}"


def expect(verdict, claim, *given):
    assert ex.prove(claim, given=given).verdict == verdict


def with_sympy(formula):
    symbols = {name: sympy.Symbol(name, real=True) for name in "yz"}
    assert sympy.simplify(sympy.sympify(formula, symbols)) == 0


def races():
    yield Race(
        "prove the slope of a logistic loss",
        seconds(lambda formula: expect("proved", f"{formula} = 0"), logistic_loss),
        "SymPy simplify",
        seconds(with_sympy, logistic_loss),
    )
    claims = {
        "prove that cross entropy is entropy plus KL": (
            "proved",
            "{0}*H(p,q) + {1} = {0}*(H(p) + KL(p||q)) + {1}",
        ),
        "prove a Renyi bound on KL": ("proved", "{0}*KL(p||q) <= {0}*log(sum_i p_i^2/q_i) + 1/{1}"),
        "refute the symmetry of KL": ("refuted", "{0}*KL(p||q) = {1}*KL(q||p)"),
    }
    for job, (verdict, form) in claims.items():
        yield Race(
            job, seconds(lambda pair, v=verdict, f=form: expect(v, f.format(*pair)), weights)
        )


if __name__ == "__main__":
    report(races())
