"""`exactropy eval`."""

from __future__ import annotations

from typing import Any

import click

from exactropy.cli import options
from exactropy.cli.options import Status


@click.command("eval", cls=options.FormulaCommand)
@click.argument("formula")
@options.let_option
@options.base_option
@options.digits_option
@options.steps_option
@options.output_options
def command(formula: str, let: tuple[str, ...], base: str, **output: Any) -> Status:
    """Find the closed form and the digits of a formula, or decide a comparison.

    \b
    exactropy eval "KL(p||q)" --let "p=(1/2,1/4,1/4)" --let "q=(1/2,3/8,1/8)" --digits 50
    exactropy eval "I(X;Y)" --let "X,Y=[[1/8,1/8],[1/4,1/2]]" --steps
    exactropy eval "Hb(1/4) == 2 - (3/4)log2(3)"
    """
    from exactropy.api.evaluation import evaluate
    from exactropy.api.results import Truth

    answer = evaluate(formula, *let, base=base)
    options.emit(answer, **output)
    if isinstance(answer, Truth) and not answer.holds:
        return Status.UNDECIDED if answer.holds is None else Status.REFUTED
    return Status.ANSWERED
