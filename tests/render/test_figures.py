import math

import pytest

import exactropy as ex
from exactropy.cli.main import run

TABLE = ["--let", "X,Y=[[1/8,1/8],[1/4,1/2]]"]


def texts(plot):
    return [text.get_text() for text in plot.figure.axes[0].texts]


def test_bars_have_the_masses_as_heights_and_keep_labels_as_text():
    plot = ex.plot_bars({"p": {"$x_1$": "1/4", "b": "3/4"}, "q": {"b": "1/2", "$x_1$": "1/2"}})
    axes = plot.figure.axes[0]
    assert [bar.get_height() for bar in axes.patches] == [0.25, 0.75, 0.5, 0.5]
    assert axes.get_xticklabels()[0].get_text() == r"\$x_1\$"
    assert texts(plot)[0] == r"$\frac{1}{4}$"


def test_the_loss_curve_is_least_at_its_mark():
    curve, mark = ex.plot_binary_cross_entropy("1/4", base="e").figure.axes[0].lines
    lowest = min((y, x) for x, y in curve.get_xydata() if not math.isnan(y))
    assert (
        lowest[::-1]
        == tuple(mark.get_xydata()[0])
        == (0.25, float(ex.binary_entropy(0.25, base="e")))
    )


def test_a_curve_has_gaps_where_its_formula_is_undefined():
    (curve,) = ex.plot_curve("sqrt(x)", "x in [-1,1]").figure.axes[0].lines
    assert all(
        math.isnan(y) if x < 0 else y == pytest.approx(x**0.5) for x, y in curve.get_xydata()
    )
    with pytest.raises(ex.InputError, match="y is not defined"):
        ex.plot_curve("x + y", "x in [0,1]")


def test_the_solution_lies_on_its_constraint_in_the_simplex():
    line, point = ex.plot_simplex(ex.maxent("x in {1,2,3}", "E[x] = 1.75")).figure.axes[0].lines
    (a, b), (c,) = ([complex(*xy) for xy in drawn.get_xydata()] for drawn in (line, point))
    assert abs(a - c) + abs(c - b) == pytest.approx(abs(a - b))


def test_the_diagram_of_xor_has_a_negative_centre():
    xor = ex.Joint.from_samples([(a, b, a ^ b) for a in (0, 1) for b in (0, 1)])
    assert "$I(X; Y; Z)$\n$=$ $-1$" in texts(ex.plot_information_diagram(xor))


@pytest.mark.parametrize(
    ("arguments", "suffix", "start"),
    [
        (["bars", "p", "--let", "p=(1/2,1/2)"], "png", b"\x89PNG"),
        (["curve", "-x*log(x)", "--over", "x in [0,1]", "--mark", "1/e"], "svg", b"<?xml"),
        (["loss", "0"], "pdf", b"%PDF"),
        (
            ["simplex", "--over", "x in 1..3", "E[x] <= 1.5", "--prior", "(0.2,0.3,0.5)"],
            "png",
            b"\x89PNG",
        ),
        (["diagram", "X", "X+Y", *TABLE], "svg", b"<?xml"),
    ],
)
def test_the_command_writes_the_format_that_the_name_asks_for(arguments, suffix, start, tmp_path):
    target = tmp_path / f"figure.{suffix}"
    assert run(["plot", *arguments, "-o", str(target)]) == 0
    assert target.read_bytes().startswith(start)


def test_a_curve_is_not_joined_across_a_pole():
    (line,) = ex.plot_curve("1/x", "x in [-1,1.01]").figure.axes[0].lines
    heights = line.get_ydata()
    assert not any(heights[:-1] * heights[1:] < 0)


def test_several_marks_are_listed_rather_than_piled_up():
    figure = ex.plot_curve("Hb(p)", "p in [0,1]", marks=["1/2", "3/5"]).figure
    assert (len(figure.legends[0].get_texts()), len(figure.axes[0].texts)) == (2, 0)


@pytest.mark.parametrize(
    ("over", "marks", "cause"),
    [
        ("p in [0,1]", [5], "outside the range"),
        ("p in [0,1]", [0], "infinite"),
        ("p in [1, 1 + 1e-30]", [], "cannot tell"),
    ],
)
def test_what_cannot_be_drawn_is_refused(over, marks, cause):
    with pytest.raises(ex.InputError, match=cause):
        ex.plot_curve("log(p)", over, marks=marks)


def test_chinese_never_shares_a_line_with_mathematics():
    from matplotlib.text import Text

    simplex = ex.plot_simplex(ex.maxent("w in {晴, 雨, 雾}", prior="(1e-400, 1/2, 1/2 - 1e-400)"))
    for plot in (simplex, ex.plot_rate_distortion([0.5, 0.5], lang="zh")):
        lines = [line for t in plot.figure.findobj(Text) for line in t.get_text().splitlines()]
        assert all(line.isascii() for line in lines if "$" in line)
