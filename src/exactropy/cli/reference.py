"""`exactropy reference`."""

from __future__ import annotations

from typing import Any

import click

from exactropy.cli import options
from exactropy.cli.options import Status


@click.command("reference")
@click.argument("measure")
@click.option("--count", default=100, show_default=True, help="The number of cases.")
@click.option("--seed", default=0, show_default=True, help="The same seed gives the same file.")
@click.option(
    "--float",
    type=click.Choice(["float64", "float32", "float16", "bfloat16"]),
    default="float64",
    show_default=True,
    help="The format of the inputs and of the rounded value.",
)
@options.base_option
@click.option("--digits", default=40, show_default=True, help="Significant digits of each value.")
@click.option(
    "--format",
    type=click.Choice(["json", "csv", "text", "latex", "markdown"]),
    help="JSON, unless the output file ends in .csv. The last three are tables to read.",
)
@options.output_option
def command(measure: str, format: str | None, output: str | None, **settings: Any) -> Status:
    """Write certified test cases for a numerical library.

    MEASURE is a name such as entropy, kl_divergence, jensen_shannon, log_loss, Gamma.entropy or
    Normal.kl_divergence. The cases cover the regions where floating point goes wrong.

    \b
    exactropy reference kl_divergence --base e --count 500 -o kl.json
    """
    from exactropy.api.reference.fixtures import reference

    format = format or ("csv" if str(output).lower().endswith(".csv") else "json")
    options.write(reference(measure, **settings).render(format), output)
    return Status.ANSWERED
