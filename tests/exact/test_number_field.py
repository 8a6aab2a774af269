import pytest
from flint import fmpq_poly, fmpz_poly

from exactropy import Value, ln, sqrt
from exactropy.exact.field import tidy
from exactropy.exact.number_field import GENERATOR, NumberField


@pytest.mark.parametrize(
    ("coefficients", "roots"),
    [
        ([-3, 1, 5], ["-(1 + sqrt(61))/10", "(sqrt(61) - 1)/10"]),
        ([-2, 0, 0, 1], ["2^(1/3)"]),
        ([-1, 0, -2, 0, 1], ["-sqrt(1 + sqrt(2))", "sqrt(1 + sqrt(2))"]),
        ([1, -3, 0, 1], [f"root(t^3 - 3*t + 1,{k})" for k in range(3)]),
    ],
)
def test_real_roots_come_in_order_and_in_radicals_where_a_quadratic_gives_them(coefficients, roots):
    found = [field.value(GENERATOR) for field in NumberField.of_real_roots(fmpz_poly(coefficients))]
    assert [value.digits(40) for value in found] == [Value(root).digits(40) for root in roots]
    assert all(("root" in value.exact) == ("root" in roots[0]) for value in found)


def test_an_element_prints_as_the_right_root_of_its_own_polynomial():
    for field in NumberField.of_real_roots(fmpz_poly([1, -3, 0, 1])):
        value = field.value(fmpq_poly([1, 2, -3]))
        assert Value(value.exact).digits(50) == value.digits(50)


def test_relations_within_a_field_are_decided():
    (field,) = NumberField.of_real_roots(fmpz_poly([-1, -1, 0, 0, 0, 1]))
    assert field.value(field.power(GENERATOR, -7)) * field.value(field.power(GENERATOR, 7)) == 1


def test_tidying_cancels_quotients_of_logarithms_and_keeps_what_does_not_cancel():
    assert tidy((ln(6) * ln(6) - ln(2) * ln(2)) / (ln(3) * ln(12))) == 1
    mixed = (ln(5) / ln(2) + sqrt(2)) / (1 + 1 / sqrt(2))
    assert tidy(mixed).digits(50) == mixed.digits(50)
