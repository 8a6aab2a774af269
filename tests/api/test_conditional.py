from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

import exactropy as ex

DAYS = {"sky": ["sun"] * 3 + ["rain"] * 4, "play": ["yes", "yes", "no", "no", "no", "no", "yes"]}


@pytest.mark.parametrize(
    "features",
    [
        None,
        ["play = yes", "sky = sun and play = yes"],
        [lambda sky, play: play == "yes", lambda sky, play: (sky, play) == ("sun", "yes")],
    ],
)
def test_a_saturated_model_is_exactly_the_sample_frequencies(features):
    model = ex.conditional_maxent(DAYS, features)
    assert model.given("sun")["yes"] == Fraction(2, 3)
    assert model.multipliers == [-ex.ln(3), ex.ln(6)]
    assert model.entropy == model.log_loss == Fraction(6, 7)


def test_the_multipliers_maximise_the_likelihood():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(150, 2)).round(2)
    classes = np.digitize(inputs @ [1, -1] + rng.logistic(size=150), [-1, 1])
    model = ex.conditional_maxent([(*x, y) for x, y in zip(inputs, classes, strict=True)], base="e")

    def log_probabilities(weights, rows):
        scores = np.c_[np.ones(len(rows)), rows] @ np.r_[[0, 0, 0], weights].reshape(3, 3).T
        return scores - logsumexp(scores, axis=1, keepdims=True)

    best = minimize(
        lambda w: -log_probabilities(w, inputs)[range(150), classes].mean(), np.zeros(6)
    )
    assert list(map(float, model.multipliers)) == pytest.approx(best.x, abs=1e-3)
    assert float(model.entropy) == pytest.approx(best.fun, abs=1e-7)
    assert model.entropy.digits(40) == model.log_loss.digits(40)
    unseen = np.exp(log_probabilities(best.x, [[0.5, 7]])[0])
    assert list(map(float, model.given(0.5, 7))) == pytest.approx(unseen, abs=1e-3)


@pytest.mark.parametrize(
    ("samples", "middle"),
    [([(0, 0), (1, 0), (2, 1)], 0), ([(0, 0), (1, 0), (1, 1), (2, 1)], Fraction(1, 2))],
    ids=["complete", "quasi-complete"],
)
def test_separable_data_have_a_limit_but_no_multipliers(samples, middle):
    model = ex.conditional_maxent(samples)
    assert model.status == "separable"
    assert [model.given(x)[1] for x in range(3)] == [0, middle, 1]
    intercept, slope = (Fraction(model.certificate["score"][j]) for j in "01")
    assert slope > 0
    assert all((intercept + slope * x) * (2 * y - 1) >= 0 for x, y in samples)
    with pytest.raises(ex.InputError, match="no finite multipliers"):
        _ = model.multipliers


def test_data_that_overlap_by_a_hair_are_not_separable():
    samples = [(0, 0), (1 + Fraction(1, 10**30), 0), (1, 1), (2, 1)]
    assert ex.conditional_maxent(samples).status == "solved"


def test_a_feature_of_the_context_alone_is_redundant():
    model = ex.conditional_maxent(DAYS, ["sky = sun", "play = yes"])
    assert model.multipliers == [0, ex.ln(Fraction(3, 4))]
    assert "redundant" in model.derivation().text()


@pytest.mark.parametrize(
    ("samples", "options", "cause"),
    [
        ([], {}, "not a table"),
        ([(1, 2), (1,)], {}, "same columns"),
        ([(float("nan"), 1)], {}, "NaN"),
        (DAYS, {"predict": "wind"}, "wind is not a column"),
        (DAYS, {"features": ["play = maybe"]}, "not a value of play"),
        (DAYS, {"features": [3]}, "formula or a function"),
    ],
)
def test_bad_samples_are_refused_with_the_cause(samples, options, cause):
    with pytest.raises(ex.InputError, match=cause):
        ex.conditional_maxent(samples, **options)


def test_a_weight_that_symmetry_makes_zero_is_exactly_zero():
    xs = [-3, -3, -1, -1, -1, 0, 0, 0, 50, 50, 50, 50, 50]
    ys = [0, 1, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1]
    mirrored = {"x": [*xs, *(-x for x in xs)], "y": ys * 2}
    slope, curvature = ex.conditional_maxent(mirrored, ["y", "x*y", "x^2*y"]).multipliers[1:]
    assert (slope.digits(5), curvature < 0) == ("0", True)
