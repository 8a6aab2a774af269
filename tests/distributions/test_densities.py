import mpmath as mp
import pytest
import sympy

import exactropy as ex


@pytest.mark.parametrize(
    ("law", "nats"),
    [
        ("density(2x, x in [0,1])", "1/2 - ln(2)"),
        ("density(piecewise((x, 0 <= x < 1), (2 - x, 1 <= x <= 2)), x)", "1/2"),
        ("density(s*e^(-s*x), x, 0, oo)", "1 - ln(s)"),
        ("normalize(density(max(0, 1 - x^2), x))", "5/3 - ln(3)"),
        ("density(1/(x*ln(x)^2), x, e, oo)", "oo"),
        ("density(1/(x*ln(x)^2), x, 0, 1/e)", "-oo"),
        ("pmf(2^-k, k in 1..oo)", "2*ln(2)"),
        ("pmf(k/6, k in 0..3)", "H(1/6,1/3,1/2)"),
    ],
)
def test_entropy_is_exact_where_the_table_has_it(law, nats):
    assert ex.evaluate(f"H({law}) == {nats}", "s > 0", base="e").holds


def test_an_entropy_with_two_infinite_parts_is_undefined():
    law = "density(piecewise((1/(2*x*ln(x)^2), 0 < x < 1/e or x > e)), x)"
    with pytest.raises(ex.InputError, match="no value"):
        ex.entropy(law)


def test_a_total_with_no_closed_form_still_gives_digits():
    whole = mp.quad(lambda x: mp.exp(-(x**4) - x), [-mp.inf, 0, mp.inf])
    energy = mp.quad(lambda x: (x**4 + x) * mp.exp(-(x**4) - x), [-mp.inf, 0, mp.inf])
    entropy = ex.entropy(ex.density("e^(-x^4 - x)", "x in R", normalize=True), base="e")
    assert entropy.exact is None
    assert float(entropy) == pytest.approx(float(energy / whole + mp.log(whole)), rel=1e-12)


@pytest.mark.parametrize("formula", ["1 + sin(2pi*x)", "2*sin(3pi*x)^2"])
def test_a_density_may_touch_zero_inside_its_range(formula):
    entropy = ex.entropy(ex.density(formula, "x in [0,1]"), base="e")
    assert entropy.digits(25) == ex.Value("ln(2) - 1").digits(25)


def test_a_slow_tail_is_summed():
    entropy = ex.entropy(ex.mass_function("6/(pi^2*k^2)", "k in 1..oo"), base="e")
    truth = mp.log(mp.zeta(2)) - 2 * mp.zeta(2, derivative=1) / mp.zeta(2)
    assert float(entropy) == pytest.approx(float(truth), rel=1e-14)


def test_a_formula_may_come_from_sympy():
    x = sympy.Symbol("x")
    assert ex.density(3 * x**2, "x in [0,1]").mean == ex.Value("3/4")


@pytest.mark.parametrize(
    ("law", "cause"),
    [
        ("density(3x, x in [0,1])", "integrates to 3/2, not 1"),
        ("density(2x + 1e-40, x in [0,1])", "not 1"),
        ("density(e^(-x^4 - x), x)", "not 1"),
        ("density(s*x, x in [0,1])", "not 1"),
        ("density(4x - 1, x in [0,1])", "negative"),
        ("normalize(density(sin(x) + 0.99, x, 0, 6))", "negative"),
        ("normalize(pmf(1/k, k in 1..oo))", "sums to oo"),
        ("density(0, x, 0, 1)", "integrates to 0"),
        ("pmf(1, k in [0,1])", "expected a formula"),
    ],
)
def test_what_is_no_distribution_is_refused(law, cause):
    with pytest.raises(ex.InputError, match=cause):
        ex.evaluate(f"H({law})", "s > 0")
