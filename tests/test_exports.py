"""Exported derivations compile without an overfull line, and pass the checker."""

import os
import random
import re
import shutil
import subprocess

import pytest

import exactropy as ex
from exactropy.cli.main import run

P, Q = ["1/2", "1/4", "1/4"], ["1/2", "3/8", "1/8"]
AWKWARD = ["a_b", "50% & more", r"\input{x}", "$#{~^", "<b>|", "雨"]
TABLE = "X,Y=[[1/8,1/8],[1/4,1/2]]"

SAMPLES = {
    "cross entropy": lambda: ex.cross_entropy(P, Q),
    "infinite": lambda: ex.kl_divergence(P, [0.5, 0.5, 0]),
    "long sum": lambda: ex.kl_divergence(*(masses(random.Random(k), 20) for k in (1, 2))),
    "labels": lambda: ex.entropy(ex.Distribution.from_counts(range(1, 7), AWKWARD)),
    "comparison": lambda: ex.evaluate("H(p,q) == H(p) + KL(p||q)", p=P, q=Q),
    "table": lambda: ex.evaluate("I(X;Y) + H(Y|X=0)", TABLE),
    "three variables": lambda: ex.co_information(
        [[[0.1, 0], [0.2, 0.05]], [[0.15, 0.25], [0, 0.25]]]
    ),
    "product": lambda: ex.evaluate("H(X*Y)", TABLE),
    "infinite chi-squared": lambda: ex.chi_squared([0.5, 0.5], [1, 0]),
    "likelihood": lambda: ex.negative_log_likelihood([4, 2, 2], Q),
    "logits": lambda: ex.log_loss([0, 1], logits=[[1, 2, "-oo"], [0, 0.5, 3]]),
    "parameter": lambda: ex.evaluate("H(p, 1-p)", "0 < p < 1"),
    "derivative": lambda: ex.evaluate(
        "diff(-p*ln(q) - (1-p)*ln(1-q), q)", "0 < p < 1", "0 < q < 1"
    ),
    "family": lambda: ex.evaluate("KL(Normal(0,1)||Normal(1,2))"),
    "capacity": lambda: ex.evaluate("capacity(W)", "W=[[1,0],[1/2,1/2]]"),
    "numeric capacity": lambda: ex.evaluate(
        "capacity(W)", "W=[[.7,.1,.1,.1],[.1,.6,.3,0],[.2,0,.2,.6]]"
    ),
    "code": lambda: ex.evaluate("expected_length(huffman(p))", "p=(0.4,0.3,0.2,0.1)"),
    "chain": lambda: ex.evaluate("entropy_rate(P)", "P=[[1/2,1/2],[1/4,3/4]]"),
    "maxent": lambda: ex.maxent("x in {1,2,3}", "E[x] = 1.75"),
    "die": lambda: ex.maxent("x in 1..6", "E[x] = 4.5"),
    "inequality": lambda: ex.maxent("x in 0..5", "E[x^2] <= 4", "E[x] <= 2"),
    "infeasible": lambda: ex.maxent("x in 1..6", "E[x] = 7"),
    "two multipliers": lambda: ex.maxent("x in (-oo,oo)", "E[x] = 1", "E[x^2] = 4"),
    "half-line": lambda: ex.maxent("x in [0,oo)", "E[x] = 2"),
    "proof": lambda: ex.prove("I(X;Z) <= I(X;Y)", given=["X -> Y -> Z"]),
    "copy lemma": lambda: ex.prove("2*I(C;D) <= I(A;B) + I(A;C,D) + 3*I(C;D|A) + I(C;D|B)"),
    "counterexample": lambda: ex.prove("I(X;Y|Z) <= I(X;Y)"),
    "gibbs": lambda: ex.prove("KL(p||q) >= 0"),
}


def masses(generator, size):
    return ex.Distribution.from_counts([generator.randint(1, 99) for _ in range(size)])


def assert_checks(answer, format, lang, folder, capsys):
    path = folder / ("export.tex" if format == "latex" else "export.md")
    path.write_text(answer.render(format, steps=True, lang=lang), "utf-8")
    status = run(["check", "--strict", str(path)])
    assert status == 0, capsys.readouterr().out


@pytest.mark.parametrize(("format", "lang"), [("latex", "en"), ("markdown", "zh")])
@pytest.mark.parametrize("name", SAMPLES)
def test_each_kind_of_derivation_passes_a_strict_check(name, format, lang, tmp_path, capsys):
    assert_checks(SAMPLES[name](), format, lang, tmp_path, capsys)


@pytest.mark.parametrize(
    "formula",
    [
        "H(p)",
        "H(p,q)",
        "KL(p||q)",
        "JS(p,q)",
        "TV(p,q)",
        "hellinger(p,q)",
        "chi2(p,q)",
        "renyi(p,2)",
        "renyi_div(p,q,1/2)",
        "tsallis(p,3)",
        "perplexity(p)",
    ],
)
def test_derivations_of_random_distributions_pass_a_strict_check(formula, tmp_path, capsys):
    generator = random.Random(formula)
    size, base = generator.randint(2, 9), generator.choice([2, "e", 10])
    answer = ex.evaluate(formula, p=masses(generator, size), q=masses(generator, size), base=base)
    format, lang = generator.choice(["latex", "markdown"]), generator.choice(["en", "zh"])
    assert_checks(answer, format, lang, tmp_path, capsys)


@pytest.mark.parametrize(("engine", "lang"), [("pdflatex", "en"), ("xelatex", "zh")])
def test_every_kind_compiles_with_no_overfull_line(engine, lang, tmp_path):
    if not (shutil.which(engine) or os.environ.get("EXACTROPY_REQUIRE_TEX")):
        pytest.skip(f"{engine} is not installed")
    everything = sum(
        (sample().derivation() for sample in SAMPLES.values()),
        ex.cross_entropy(P, Q).summary(300) + ex.entropy(["1e-90", "1 - 1e-90"]).derivation(),
    )
    (tmp_path / "all.tex").write_text(everything.latex(lang, standalone=True), "utf-8")
    command = [engine, "-interaction=nonstopmode", "-no-shell-escape", "all.tex"]
    status = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode
    log = (tmp_path / "all.log").read_text("utf-8", errors="replace")
    assert re.findall(r"^(?:!|Overfull|Missing character).*\n.*", log, re.MULTILINE) == []
    assert status == 0


def test_labels_stay_text():
    table = ex.Distribution.uniform(AWKWARD)
    assert r"\text{\textbackslash{}input\{x\}}" in table.latex()
    assert r"\text{50\% \& more}" in table.latex()
    assert r"| \<b\>\| |" in table._repr_markdown_()
