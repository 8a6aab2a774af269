"""The verifier accepts what the prover saves, and nothing that has been altered to matter."""

import json
from copy import deepcopy
from fractions import Fraction

import pytest

import exactropy as ex

PROOFS = {
    "chain": ("I(A;D) + I(B;C) >= I(A;C) + I(B;D)", ["A -> B -> C -> D"]),
    "bounds": ("I(X;Y) <= min(H(X), 2)", ["H(Y) <= 2"]),
    "copy": ("2*I(C;D) <= I(A;B) + I(A;C,D) + 3*I(C;D|A) + I(C;D|B)", []),
}


@pytest.fixture(scope="module", params=PROOFS)
def certificate(request):
    return ex.prove(*PROOFS[request.param]).certificate


def forged(claim, constraint, weight="1", **terms):
    denial = {"weight": weight, "form": constraint, "sign": ">"}
    case = {"copies": [], "constraints": [denial], "inequalities": [], "vanishing": []} | terms
    header = ex.prove("H(X) >= 0").certificate
    return header | {"claim": claim, "cases": [case]}


def term(weight, left, right, given=""):
    return {"weight": weight, "information": [list(left), list(right), list(given)]}


def test_a_saved_proof_is_valid(certificate):
    verification = ex.verify(json.dumps(certificate))
    assert (verification.verdict, verification.claim) == ("proved", certificate["claim"])


@pytest.mark.parametrize("factor", [0, -1, 2, 1 + Fraction(1, 10**30)])
def test_no_weight_can_be_changed(certificate, factor):
    for i, case in enumerate(certificate["cases"]):
        for rule in ("constraints", "inequalities", "vanishing"):
            for j, step in enumerate(case[rule]):
                altered = deepcopy(certificate)
                altered["cases"][i][rule][j]["weight"] = str(Fraction(step["weight"]) * factor)
                assert not ex.verify(altered)


def test_a_proof_is_bound_to_the_claim_that_it_shows(certificate):
    claim = certificate["claim"]
    for other in (f"1e-30*I(A;X) + {claim} + 2e-30*I(A;X)", claim.replace("=", ""), "H(X) <= 0"):
        assert not ex.verify(certificate | {"claim": other})


def test_no_assumption_copy_or_case_can_be_dropped(certificate):
    stripped = [case | {"copies": []} for case in certificate["cases"]]
    assert not ex.verify(certificate | {"given": [], "cases": stripped})
    assert not ex.verify(certificate | {"cases": certificate["cases"][1:]})


def test_a_proof_written_by_hand_is_valid():
    proof = forged("H(X) >= 0", {"H(X)": "-1"}, inequalities=[term("1", "X", "X")])
    assert ex.verify(proof)


UNIT, MINUS_UNIT = [term("1", "X", "X")], [term("-1", "X", "X")]
SELF_COPY = [{"of": ["X"], "over": ["X"]}]


@pytest.mark.parametrize(
    ("claim", "denial", "steps", "fault"),
    [
        ("H(X) <= 0", {"H(X)": "1"}, {}, "do not cancel"),
        ("H(X) <= 0", {"H(X)": "1"}, {"inequalities": MINUS_UNIT}, "negative weight"),
        ("H(X) <= 0", {"H(X)": "1"}, {"weight": "-1", "inequalities": UNIT}, "negative weight"),
        ("H(X) <= 0", {"H(X)": "1"}, {"weight": "0"}, "no contradiction"),
        ("H(X) <= 0", {}, {}, "not one of the statement's"),
        ("H(X) <= 0", {"H(X)": "1"}, {"vanishing": MINUS_UNIT}, "said to vanish"),
        ("H(X) <= 0", {"H(X)": "1"}, {"copies": SELF_COPY}, "over itself"),
        ("H(Y) >= 0", {"H(Y)": "-1"}, {"inequalities": UNIT}, "not a variable"),
        ("H(X) >= 1", {"H(X)": "-1", "1": "1"}, {"inequalities": UNIT}, "no contradiction"),
        ("h(X) >= 0", {"h(X)": "-1"}, {"inequalities": UNIT}, "differential entropy"),
        ("h(X) >= 0", {"h(X)": "-1"}, {"copies": SELF_COPY}, "needs discrete variables"),
    ],
)
def test_each_rule_is_enforced(claim, denial, steps, fault):
    assert fault in ex.verify(forged(claim, denial, **steps)).fault


@pytest.mark.parametrize(
    "change", [{"claim": "H(X|Y) >= H(X)"}, {"verdict": "refuted"}, {"given": ["X ⊥ Y"]}]
)
def test_a_whole_answer_must_agree_with_its_certificate(change):
    answer = ex.prove("H(X|Y) <= H(X)").to_dict()
    assert ex.verify(answer)
    assert not ex.verify(answer | change)


@pytest.mark.parametrize(
    "change",
    [
        {"probabilities": ["1/2", "1/4", "1/8", "1/8"]},
        {"probabilities": ["1/4", "1/4", "1/4", "1/2"]},
        {"outcomes": [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 2]]},
        {"outcomes": [[0, 0, 0], [0, 0, 0], [1, 0, 1], [1, 1, 0]]},
        {"count": 0},
        {"count": 2},
    ],
)
def test_an_altered_counterexample_is_invalid(change):
    found = ex.prove("I(X;Y|Z) = 0", "pairwise_independent(X,Y,Z)").counterexample
    assert ex.verify(found).verdict == "refuted"
    assert not ex.verify(found | {"draws": [found["draws"][0] | change]})


def test_a_counterexample_must_meet_every_assumption():
    found = ex.prove("I(X;Y|Z) <= I(X;Y)").counterexample
    for assumption in ("X -> Y -> Z", "H(X) > 1", "Z = X + Y", "uniform(X)"):
        assert not ex.verify(found | {"given": [assumption]})


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "version 2"),
        ('"weight": "1"', '"weight": 1.0', "a fraction in quotes"),
        ('"weight": "1"', '"weight": "1/0"', "a fraction in quotes"),
        ('"given": []', '"given": [], "title": "P = NP"', "just the keys"),
        ('"given": []', '"given": [], "claim": "H(X) <= 0"', "occurs twice"),
        ('"given": []', '"given": "X"', "needs a list"),
        ("linear-proof", "proof", "known format"),
        ("}", "", "not a certificate in JSON"),
    ],
)
def test_malformed_data_is_refused_with_its_cause(old, new, cause):
    saved = json.dumps(ex.prove("H(X) >= 0").certificate)
    with pytest.raises(ex.InputError, match=cause):
        ex.verify(saved.replace(old, new))
