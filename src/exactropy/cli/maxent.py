"""`exactropy maxent`."""

from __future__ import annotations

from typing import Any

import click

from exactropy.cli import options
from exactropy.cli.options import Status
from exactropy.cli.progress import progress_display

_STATUSES = {"solved": Status.ANSWERED, "unknown": Status.UNDECIDED}


@click.command("maxent", cls=options.FormulaCommand)
@click.argument("constraints", nargs=-1)
@click.option(
    "--over",
    multiple=True,
    metavar='"x in ..."',
    help="The outcomes: {1,2,3}, 1..6, {rain,sun}, 0..oo, [0,oo). Repeat it for a product space.",
)
@click.option("--prior", metavar='"(...)"', help="Minimise the KL divergence from this instead.")
@options.let_option
@options.base_option
@options.digits_option
@options.steps_option
@options.output_options
def command(
    constraints: tuple[str, ...],
    over: tuple[str, ...],
    prior: str | None,
    let: tuple[str, ...],
    base: str,
    format: str | None,
    output: str | None,
    **layout: Any,
) -> Status:
    """Find the distribution of most entropy that meets the constraints.

    \b
    exactropy maxent --over "x in {1,2,3}" "E[x] = 1.75" --steps
    exactropy maxent --over "x in 1..6" "E[x] >= 4" "P(x = 6) <= 1/5" --digits 50
    exactropy maxent --over "x in 0..1" --over "y in 1..3" "x ~ (1/3,2/3)" "E[x*y] = 3/2"
    exactropy maxent --over "x in [0,oo)" "E[x] = 2"
    """
    from exactropy.api.maxent import maxent
    from exactropy.exact.value import checked_digits

    checked_digits(layout["digits"])
    with progress_display():
        answer = maxent(*constraints, over=over, prior=prior, base=base, let=let)
        text = answer.render(format or ("latex" if layout["standalone"] else "text"), **layout)
    options.write(text, output)
    return _STATUSES.get(answer.status, Status.REFUTED)
