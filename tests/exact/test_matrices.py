import pytest
from flint import fmpq

from exactropy import LimitExceeded, Value
from exactropy.exact.field import dot
from exactropy.exact.matrices import identity_of, inverse, solve
from exactropy.exact.parameters import Parameter

P = Value(Parameter("p", (0, 1)))


@pytest.mark.parametrize("x", [fmpq(1, 3), Value("sqrt(2)"), P])
def test_a_matrix_times_its_inverse_is_the_identity(x):
    matrix = [[0, 1, x], [x, 2, 0], [1, 0, 3]]
    columns = list(zip(*inverse(matrix), strict=True))
    for i, row in enumerate(matrix):
        assert [Value(dot(row, column)) for column in columns] == [int(i == j) for j in range(3)]


@pytest.mark.parametrize("x", [fmpq(1, 3), Value("sqrt(2)"), P])
def test_a_singular_system_has_no_solution(x):
    assert solve([[1, x], [x, x * x]], [[1], [0]]) is None


def test_equal_numbers_of_different_types_share_a_key():
    assert identity_of(2) == identity_of(fmpq(4, 2)) == identity_of(Value(2)) != identity_of(3)
    assert identity_of(P * (1 - P)) == identity_of(P - P * P) != identity_of(P)


def test_a_large_symbolic_system_is_refused():
    with pytest.raises(LimitExceeded):
        inverse([[P] * 9] * 9)
