"""`exactropy optimize`."""

from __future__ import annotations

from typing import Any

import click

from exactropy.cli import options
from exactropy.cli.options import Status

_STATUSES = {
    "infeasible": Status.REFUTED,
    "unbounded": Status.REFUTED,
    "stationary": Status.UNDECIDED,
    "unknown": Status.UNDECIDED,
}


@click.command("optimize", cls=options.FormulaCommand)
@click.argument("objective")
@click.argument("constraints", nargs=-1)
@click.option(
    "--over", multiple=True, metavar="VARIABLES", help='Such as "x,y", "p_i", "q" or "t in [0,1]".'
)
@click.option("--given", multiple=True, metavar="RELATION", help='An assumption, such as "a > 0".')
@options.let_option
@options.base_option
@options.digits_option
@options.steps_option
@options.output_options
def command(
    objective: str,
    constraints: tuple[str, ...],
    over: tuple[str, ...],
    given: tuple[str, ...],
    let: tuple[str, ...],
    base: str,
    **output: Any,
) -> Status:
    """Maximise or minimise a formula by Lagrange multipliers, and say what is established.

    \b
    exactropy optimize "min H(p,q)" --over q --steps
    exactropy optimize "max sum_i n_i ln(p_i)" "sum_i p_i = 1" --over p
    exactropy optimize "max x*y" "x + 2y = 10" --over x,y
    """
    from exactropy.api.optimize import optimize

    answer = optimize(objective, *constraints, *given, over=over, let=let, base=base)
    options.emit(answer, **output)
    return _STATUSES.get(answer.status, Status.ANSWERED)
