import pytest

from exactropy.errors import Undecided
from exactropy.exact.base import NATS
from exactropy.optimization.lagrange.calculus import derivative
from exactropy.optimization.lagrange.elimination import eliminate
from exactropy.optimization.lagrange.linearity import facts_from, vanishes
from exactropy.optimization.lagrange.notation import Notation, formula
from exactropy.syntax.parser import parse
from exactropy.syntax.print_text import to_text


def read(*texts):
    trees = [parse(text) for text in texts]
    notation = Notation(NATS, trees)
    return [notation.expression(tree) for tree in trees]


@pytest.mark.parametrize(
    ("function", "variable", "slope"),
    [
        ("-sum_{i=1}^n p_i ln(p_i)", "p_j", "-ln(p_j) - 1"),
        ("sum_{x in X} p(x) f_1(x)", "p(x)", "f_1(x)"),
        ("ln(sum_i exp(-beta E_i))", "beta", "-(sum_i E_i exp(-beta E_i))/(sum_k exp(-beta E_k))"),
        ("ln(sum_i exp(z_i))", "z_j", "exp(z_j)/(sum_i exp(z_i))"),
        ("sum_i sum_j A_{i,j} x_i x_j", "x_k", "sum_i A_{i,k} x_i + sum_i A_{k,i} x_i"),
        ("sum_x (sum_y p(x,y))^2", "p(x,y)", "2 sum_y p(x,y)"),
        ("integral(p(x) x^2, x, 0, 1)", "p(x)", "x^2"),
        ("prod_i p_i^n_i", "p_j", "(n_j/p_j) prod_i p_i^n_i"),
        ("lambda_0 + sum_{j=1}^k lambda_j t_j", "lambda_0", "1"),
    ],
)
def test_the_derivative_of_a_sum_keeps_the_terms_that_hold_the_variable(function, variable, slope):
    function, variable, slope, _ = read(function, variable, slope, "ln(p_i)")
    assert vanishes(derivative(function, variable) - slope)
    assert not vanishes(derivative(function, variable) + slope)


@pytest.mark.parametrize("function", ["sum_i p_i p_{i+1}", "sum_{i=1}^n p_i + sum_{i=2}^n p_i^2"])
def test_a_derivative_that_depends_on_the_entry_is_refused(function):
    with pytest.raises(Undecided):
        derivative(*read(function, "p_j"))


def test_a_known_sum_is_used_under_another_sum():
    claim, fact = read(
        "sum_x p(x) (sum_{j=1}^k a_j f_j(x)) - sum_{j=1}^k a_j t_j", "sum_x p(x) f_j(x) - t_j"
    )
    assert vanishes(claim, facts_from([fact]))
    assert not vanishes(claim)


def test_sums_over_different_ranges_stay_apart():
    assert not vanishes(*read("sum_{i=1}^n a_i - sum_{i=1}^m a_i"))


def test_normalisation_gives_the_partition_function_a_fresh_index():
    slope, mass, p, alpha = read("-ln(p_i) - 1 - alpha - beta E_i", "sum_i p_i - 1", "p_i", "alpha")
    (solution,) = eliminate([slope, mass], [p, alpha])
    assert to_text(formula(solution.values[p])) == "e^(-beta*E_i)/(sum_j e^(-beta*E_j))"
