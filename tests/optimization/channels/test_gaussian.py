import pytest

import exactropy as ex


@pytest.mark.parametrize(
    ("power", "shares"), [(0, [0, 0, 0]), (1, [0, 1, 0]), (3, [0, 2, 1]), (12, [1, 6, 5])]
)
def test_water_rises_over_the_quietest_channels_first(power, shares):
    noises = [6, 1, 2]
    assert list(ex.water_filling(power, noises)) == shares
    alone = map(ex.gaussian_capacity, shares, noises)
    assert ex.gaussian_capacity(power, noises) == sum(alone)


@pytest.mark.parametrize(
    ("level", "shares"), [(3, [1, 1, 1]), (5, [2, 1, 2]), (12, [7, 1, 4]), (20, [9, 1, 4])]
)
def test_no_source_is_distorted_by_more_than_its_variance(level, shares):
    variances = [9, 1, 4]
    assert list(ex.reverse_water_filling(variances, level)) == shares
    alone = map(ex.gaussian_rate_distortion, variances, shares)
    assert ex.gaussian_rate_distortion(variances, level) == sum(alone)


@pytest.mark.parametrize(
    ("claim", "ranges"),
    [
        ("gaussian_capacity(15,1) == 2", []),
        ("gaussian_rate_distortion(16,1) == 2", []),
        ("gaussian_rate_distortion(1,0) == oo", []),
        ("rate_distortion(Normal(3,4),1) == 2", []),
        ("gaussian_capacity(S,N) == log(1 + S/N)/2", ["S>0", "N>0"]),
        ("gaussian_rate_distortion(v,D) == log(v/D)/2", ["v>0", "0<D<v"]),
    ],
)
def test_closed_forms(claim, ranges):
    assert ex.evaluate(claim, *ranges).holds


def test_a_range_that_leaves_the_allocation_open_is_undecided():
    with pytest.raises(ex.Undecided, match="depends on whether"):
        ex.evaluate("gaussian_capacity(S,(1,2))", "S>0")


@pytest.mark.parametrize(("power", "noise"), [(-1, 1), (1, 0), (1, [1, -1]), ("oo", 1)])
def test_powers_and_noises_out_of_range_are_refused(power, noise):
    with pytest.raises(ex.InputError, match="must be finite and"):
        ex.gaussian_capacity(power, noise)
