"""Each measure against its textbook sum in mpmath, and at the edges where conventions decide."""

import itertools
import math
import pickle
import random
from fractions import Fraction

import mpmath
import pytest
from mpmath import fsum, log, mpf, sqrt

import exactropy as ex
from exactropy.syntax.parser import parse

P, Q = ["1/2", "1/4", "1/4"], ["1/2", "3/8", "1/8"]
XOR = ex.Joint.from_samples([(a, b, a ^ b) for a in (0, 1) for b in (0, 1)])


def kl(p, q):
    return fsum(a * log(a / b, 2) if b else mpmath.inf for a, b in zip(p, q, strict=True) if a)


def entropy(p):
    return -fsum(a * log(a, 2) for a in p if a)


def mean(p, q):
    return [(a + b) / 2 for a, b in zip(p, q, strict=True)]


def bhattacharyya(p, q):
    return fsum(sqrt(a * b) for a, b in zip(p, q, strict=True))


MEASURES = {
    "entropy": (lambda p, q: ex.entropy(p), lambda p, q: entropy(p)),
    "base 7": (lambda p, q: ex.entropy(p, base=7), lambda p, q: entropy(p) / log(7, 2)),
    "cross": (ex.cross_entropy, lambda p, q: entropy(p) + kl(p, q)),
    "kl": (ex.kl_divergence, kl),
    "js": (ex.jensen_shannon, lambda p, q: (kl(p, mean(p, q)) + kl(q, mean(p, q))) / 2),
    "tv": (ex.total_variation, lambda p, q: fsum(max(a - b, 0) for a, b in zip(p, q, strict=True))),
    "hellinger": (ex.hellinger, lambda p, q: sqrt(1 - bhattacharyya(p, q))),
    "chi2": (
        ex.chi_squared,
        lambda p, q: (
            fsum(a * a / b if b else mpmath.inf for a, b in zip(p, q, strict=True) if a) - 1
        ),
    ),
    "f": (lambda p, q: ex.f_divergence(p, q, "t*log(t)"), kl),
    "reverse f": (
        lambda p, q: ex.f_divergence(p, q, lambda t: -ex.ln(t)),
        lambda p, q: kl(q, p) * log(2),
    ),
    "renyi": (lambda p, q: ex.renyi_entropy(p, 3), lambda p, q: -log(fsum(a**3 for a in p), 2) / 2),
    "min-entropy": (lambda p, q: ex.renyi_entropy(p, math.inf), lambda p, q: -log(max(p), 2)),
    "renyi div": (
        lambda p, q: ex.renyi_divergence(p, q, 0.5),
        lambda p, q: -2 * log(bhattacharyya(p, q), 2),
    ),
    "tsallis": (
        lambda p, q: ex.tsallis_entropy(p, 1.5),
        lambda p, q: 2 - 2 * fsum(a**1.5 for a in p),
    ),
    "perplexity": (lambda p, q: ex.perplexity(p), lambda p, q: 2 ** entropy(p)),
}


def random_masses(generator, size):
    counts = [generator.choice([0, 1, 1, 1, 1]) * generator.randint(1, 30) for _ in range(size)]
    counts[0] += 1
    return [Fraction(count, sum(counts)) for count in counts]


def assert_close(value, truth, digits):
    if mpmath.isinf(truth):
        assert value.digits(digits) == "inf"
    else:
        assert (
            abs(mpf(value.digits(digits)) - truth)
            <= abs(truth) * mpf(10) ** (1 - digits) / 2 + 1e-70
        )


@pytest.mark.parametrize("name", MEASURES)
def test_measures_agree_with_mpmath_and_so_does_every_step(name):
    ours, theirs = MEASURES[name]
    generator = random.Random(name)
    for _ in range(8):
        size, digits = generator.randint(2, 5), generator.randint(1, 60)
        p, q = random_masses(generator, size), random_masses(generator, size)
        result = ours(p, q)
        with mpmath.workdps(160):
            truth = theirs(*([mpf(m.numerator) / m.denominator for m in law] for law in (p, q)))
            assert_close(result, truth, digits)
            for value in step_values(result):
                assert_close(value, truth, digits)


def step_values(result):
    """Every `=` step of a derivation, evaluated from its LaTeX by itself."""
    for block in result.derivation().to_list():
        for step in block.get("steps", []):
            if step["sign"] == "=":
                evaluator = result.evaluator.binding({})
                yield evaluator.read(parse(step["latex"], latex=True))


def test_measures_of_variables_agree_with_mpmath_and_so_does_every_step():
    generator = random.Random(5)
    cells = list(itertools.product(range(2), range(3), range(2)))
    for _ in range(6):
        table = dict(zip(cells, random_masses(generator, len(cells)), strict=True))

        def h(*places, table=table):
            marginal = {}
            for cell, mass in table.items():
                key = tuple(cell[i] for i in places)
                marginal[key] = marginal.get(key, 0) + mpf(mass.numerator) / mass.denominator
            return entropy(marginal.values())

        with mpmath.workdps(160):
            conditional = h(0, 2) + h(1, 2) - h(0, 1, 2) - h(2)
            for result, truth in [
                (ex.joint_entropy(table), h(0, 1, 2)),
                (ex.conditional_entropy(table, "Y", "X,Z"), h(0, 1, 2) - h(0, 2)),
                (ex.mutual_information(table, "X", "Y,Z"), h(0) + h(1, 2) - h(0, 1, 2)),
                (ex.mutual_information(table, "X", "Y", given="Z"), conditional),
                (ex.co_information(table), h(0) + h(1) - h(0, 1) - conditional),
                (ex.total_correlation(table), h(0) + h(1) + h(2) - h(0, 1, 2)),
            ]:
                for value in [result, *step_values(result)]:
                    assert_close(value, truth, 40)


def test_cross_entropy_is_derived_term_by_term_then_collected():
    h = ex.cross_entropy(P, Q)
    steps = [step["text"] for step in h.derivation(7).to_list()[-1]["steps"]]
    assert steps[2:] == ["1/2 + (1/4)log2(8/3) + 3/4", "2 - (1/4)log2(3)", "1.603759 bits"]
    assert h == ex.entropy(P) + ex.kl_divergence(P, Q)
    assert pickle.loads(pickle.dumps(h)).derivation() == h.derivation()


def test_an_infinite_result_names_the_outcome_responsible():
    assert "the 3rd outcome" in ex.cross_entropy(P, [0.5, 0.5, 0]).render()
    assert '"snow"' in ex.kl_divergence({"sun": 0.5, "snow": 0.5}, {"sun": 1, "snow": 0}).render()


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        (lambda: ex.renyi_entropy([0.5, 0, 0.25, 0.25], 0), "log2(3)"),
        (lambda: ex.renyi_entropy(P, 1), "3/2"),
        (lambda: ex.renyi_entropy([0.25] * 4, 10**9), "2"),
        (lambda: ex.renyi_divergence([1, 0], [0.25, 0.75], 0), "2"),
        (lambda: ex.renyi_divergence(P, Q, "oo"), "1"),
        (lambda: ex.renyi_divergence([0.5, 0.5], [1, 0], 2), "oo"),
        (lambda: ex.renyi_divergence([1, 0], [0, 1], 0.5), "oo"),
        (lambda: ex.tsallis_entropy(P, 1), "(3/2)ln(2)"),
        (lambda: ex.tsallis_entropy(P, 0), "2"),
        (lambda: ex.f_divergence([1, 0], [0, 1], "abs(t - 1)/2"), "1"),
        (lambda: ex.hellinger(P, P), "0"),
        (lambda: ex.perplexity([0.2] * 5), "5"),
        (lambda: ex.perplexity([1, 0], [0, 1]), "oo"),
        (lambda: ex.binary_entropy(0), "0"),
        (lambda: ex.information_content("1/8"), "3"),
        (lambda: ex.information_content(0), "oo"),
        (lambda: ex.entropy([0.5, 0.5], base=math.e), "ln(2)"),
        (lambda: ex.co_information(XOR), "-1"),
        (lambda: ex.mutual_information(XOR, "X", "Y", given={"Z": 0}), "1"),
        (lambda: ex.conditional_entropy([[0.25, 0.25], [0.5, 0]], "Y", {"X": 1}), "0"),
        (lambda: ex.sequence_likelihood([4, 2, 2], Q), "9/65536"),
        (lambda: ex.multinomial_likelihood([4, 2, 2], Q), "945/16384"),
        (lambda: ex.sequence_likelihood([1, 0], [1, 0]), "1"),
        (lambda: ex.negative_log_likelihood([4, 2, 2], Q), "2 - (1/4)log2(3)"),
        (lambda: ex.negative_log_likelihood([4, 2, 2], [0.5, 0.5, 0]), "oo"),
        (lambda: ex.log_loss([0, 2], [P, Q]), "2"),
        (lambda: ex.log_loss("b", {"a": 0.75, "b": 0.25}), "2"),
        (lambda: ex.log_loss(0, logits=[7, 7, -math.inf]), "1"),
        (lambda: ex.log_loss(2, logits=[7, 7, -math.inf]), "oo"),
        (lambda: ex.log_losses([0, 2], [P, Q])[1], "3"),
    ],
)
def test_conventions_at_the_edges(value, exact):
    assert value().exact == exact


def test_extreme_inputs_keep_every_digit():
    assert ex.entropy(["1e-100000", "1 - 1e-100000"], base="e").digits(7) == "2.302595e-99995"
    assert ex.log_loss(0, logits=[1000, 0], base="e").digits(5) == "5.0760e-435"
    assert (
        ex.kl_divergence([0.5, 0.5], ["1/2 + 1e-40", "1/2 - 1e-40"], base="e").digits(3)
        == "2.00e-80"
    )
    assert ex.multinomial_likelihood([10**6, 10**6], [0.5, 0.5]).digits(7) == "0.0005641895"


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (lambda: ex.cross_entropy(P, [0.5, 0.5]), "3 and 2 outcomes"),
        (lambda: ex.cross_entropy(0.5, 0.5), "not a distribution"),
        (lambda: ex.entropy(P, base=1), "base 1"),
        (lambda: ex.renyi_entropy(P, -1), "must not be negative"),
        (lambda: ex.binary_entropy(1.5), "not a probability"),
        (lambda: ex.f_divergence(P, Q, "t^2"), r"f\(1\) = 0"),
        (lambda: ex.sequence_likelihood([0.5, 1, 1], Q), "whole number"),
        (lambda: ex.log_loss([3], [P]), "numbered from 0 to 2"),
        (lambda: ex.log_loss([0], [[0.5, 0.4]]), "1st prediction sums to 9/10"),
        (lambda: ex.log_loss(0, logits=[-math.inf] * 2), "every class is masked"),
    ],
)
def test_bad_arguments_name_the_cause(value, cause):
    with pytest.raises(ex.InputError, match=cause):
        value()
