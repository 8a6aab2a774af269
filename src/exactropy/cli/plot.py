"""`exactropy plot` and its kinds of figure."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

import exactropy as ex
from exactropy.cli import options
from exactropy.cli.options import Status

if TYPE_CHECKING:
    from exactropy.render.figures.canvas import Plot


@click.group("plot")
def command() -> None:
    """Draw a figure as PNG, SVG or PDF.

    \b
    exactropy plot bars p q --let "p=(1/2,1/4,1/4)" --let "q=(1/2,3/8,1/8)" -o bars.png
    exactropy plot curve "Hb(p)" --over "p in [0,1]" --mark 1/2 -o binary.svg
    """


def _figure(draw: Callable[..., Plot]) -> click.Command:
    """A subcommand that saves what `draw` returns."""

    @command.command(draw.__name__.replace("_", "-"), cls=options.FormulaCommand)
    @options.language_option
    @click.option(
        "--output", "-o", required=True, metavar="FILE", help="A .png, .svg or .pdf file."
    )
    @wraps(draw)
    def save(output: str, **arguments: Any) -> Status:
        draw(**arguments).save(output)
        return Status.ANSWERED

    return save


@_figure
@click.argument("distributions", nargs=-1, required=True)
@options.let_option
def bars(distributions: tuple[str, ...], let: tuple[str, ...], **style: Any) -> Plot:
    """Distributions side by side."""
    return ex.plot_bars({text: ex.evaluate(text, *let) for text in distributions}, **style)


@_figure
@click.argument("formulas", nargs=-1, required=True)
@click.option(
    "--over", required=True, metavar="RANGE", help='Such as "q in (0,1)" or "n in 1..20".'
)
@click.option("--mark", "marks", multiple=True, metavar="X", help="Label the exact value here.")
@options.let_option
@options.base_option
def curve(formulas: tuple[str, ...], over: str, let: tuple[str, ...], **style: Any) -> Plot:
    """Formulas over a range."""
    return ex.plot_curve(formulas, over, *let, **style)


@_figure
@click.argument("p")
@options.base_option
def loss(p: str, **style: Any) -> Plot:
    """Binary cross entropy for the true rate P, with its minimum."""
    return ex.plot_binary_cross_entropy(p, **style)


@_figure
@click.argument("constraints", nargs=-1)
@click.option("--over", required=True, metavar="RANGE", help='Three outcomes: "x in {1,2,3}".')
@click.option("--prior", help="Minimise the KL divergence from this distribution.")
@options.let_option
@options.base_option
def simplex(constraints: tuple[str, ...], lang: Any, **problem: Any) -> Plot:
    """A maximum-entropy problem on three outcomes."""
    return ex.plot_simplex(ex.maxent(*constraints, **problem), lang=lang)


@_figure
@click.argument("variables", nargs=-1, required=True)
@options.let_option
@options.base_option
def diagram(variables: tuple[str, ...], let: tuple[str, ...], **style: Any) -> Plot:
    """The information diagram of two or three variables."""
    from exactropy.api.evaluation import joint_of

    return ex.plot_information_diagram(joint_of(",".join(variables), *let), **style)


@_figure
@click.argument("source")
@click.argument("distortion", required=False)
@options.let_option
@options.base_option
def rate_distortion(
    source: str, distortion: str | None, let: tuple[str, ...], **style: Any
) -> Plot:
    """R(D) of a source, for a distortion matrix or else for Hamming's."""
    matrix = distortion and ex.evaluate(distortion, *let)
    return ex.plot_rate_distortion(ex.evaluate(source, *let), matrix, **style)
