import json

import pytest

from exactropy.errors import InputError
from exactropy.proving.analytic.certificate import verify
from exactropy.proving.analytic.engine import decide
from exactropy.syntax.parser import parse


def certificate(claim, *given):
    return decide(parse(claim), list(map(parse, given))).certificate.to_dict()


@pytest.mark.parametrize(
    ("proved", "change"),
    [
        (["KL(p||q) >= 0"], {"claim": "KL(p||q) > 0"}),
        (["KL(p||q) >= 0"], {"claim": "KL(p||q) >= 1e-30"}),
        (["KL(p||q) >= 0"], {"claim": "KL(p||q) = 0"}),
        (["H(p,q) = H(p) + KL(p||q)"], {"claim": "H(p,q) = H(p) + KL(q||p)"}),
        (["x^3 >= x^2", "x >= 1"], {"given": ["x >= 0"]}),
        (["-x*log(x) <= 0.531", "0 <= x <= 1"], {"claim": "-x*log(x) <= 0.53"}),
        (["E[f(X)] >= f(E[X])", "convex(f)"], {"given": ["concave(f)"]}),
        (["sum_i p_i*l_i >= H(p)", "sum_i 2^(-l_i) <= 1"], {"given": ["sum_i 2^(-l_i) <= 2"]}),
        (["log(3) > 1.58"], {"base": "e"}),
        (["ln(t) <= t - 1"], {"provided": []}),
        (["0 <= Hb(p) <= 1"], {"claim": "0 <= Hb(p) <= 1 <= 0"}),
        (["sum_{i=1}^n i = n*(n + 1)/2"], {"claim": "sum_{i=1}^n i = n*(n + 1)/2 + 1"}),
    ],
)
def test_a_proof_does_not_serve_for_another_statement(proved, change):
    data = certificate(*proved)
    assert verify(data)
    assert not verify(data | change)


def test_a_changed_number_in_the_proof_is_noticed():
    text = json.dumps(certificate("KL(p||q) >= 0"))
    assert not verify(json.loads(text.replace('{"Number": ["2"]}', '{"Number": ["3"]}', 1)))


@pytest.mark.parametrize(
    "change", [{"proof": {"Oracle": []}}, {"proof": {"Direct": [1]}}, {"note": ""}, {"version": 2}]
)
def test_a_malformed_certificate_is_bad_input(change):
    with pytest.raises(InputError):
        verify(certificate("KL(p||q) >= 0") | change)
