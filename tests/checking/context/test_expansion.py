import pytest

from exactropy.checking.context.expansion import substituted
from exactropy.syntax.parser import parse
from exactropy.syntax.tree import Name


def test_an_index_is_renamed_rather_than_captured():
    share = parse("z_j/(sum_i z_i)")
    assert substituted(share, {Name("j"): Name("i")}) == parse("z_i/(sum_k z_k)")


@pytest.mark.parametrize(
    "text",
    [
        r"Let $g(t) = t(1-t)$. Then $g(1/2)^2 = 1/16$.",
        r"Let $g(t) = t^3$. Then $g''(2) = 12$.",
        r"Define $V(X,Y) = H(X,Y) - I(X;Y)$. Then $V(A,B) = H(A|B) + H(B|A)$.",
        r"Put $CE(P,Q) = -\sum_x p(x) \log q(x)$. Then $CE(P,P) = H(P)$.",
        r"Put $H_p(q) = -\sum_x q(x) \log p(x)$. Then $H_q(p) = H(p) + D(p\|q)$.",
        r"Let $h(t) = t^2$. Then $h(X|Y) \le h(X)$.",
    ],
)
def test_a_definition_is_applied_to_other_arguments(text, last):
    assert last(text).verdict == "proved"


def test_definitions_that_go_round_in_a_circle_end(last):
    assert last("Let $a = b + 1$ and $b = a + 1$. Then $a^2 + b = 1.5$.").verdict != "proved"
