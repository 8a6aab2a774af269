"""`exactropy prove`."""

from __future__ import annotations

import json
from typing import Any

import click

from exactropy.cli import options
from exactropy.cli.options import Status

_STATUSES = {"proved": Status.ANSWERED, "refuted": Status.REFUTED, "unknown": Status.UNDECIDED}


@click.command("prove", cls=options.FormulaCommand)
@click.argument("claim")
@click.option(
    "--given",
    multiple=True,
    metavar="ASSUMPTION",
    help='Assume "X -> Y -> Z", "independent(X,Y)", "Y = f(X)", "network(A -> C, B -> C)" '
    'or any comparison, such as "I(X;Y|Z) = 0".',
)
@click.option(
    "--certificate",
    type=click.Path(dir_okay=False),
    help="Save the proof or the counterexample, for `exactropy verify`.",
)
@options.base_option
@options.steps_option
@options.output_options
def command(
    claim: str, given: tuple[str, ...], certificate: str | None, base: str, **output: Any
) -> Status:
    """Prove a claim for all distributions, or refute it with one.

    \b
    exactropy prove "I(X;Z) <= I(X;Y)" --given "X -> Y -> Z"
    exactropy prove "I(X;Y|Z) <= I(X;Y)"
    exactropy prove "H(X_1,...,X_4) <= sum_{i=1}^4 H(X_i)" --certificate proof.json

    Exit status: 0 proved; 1 refuted; 2 bad input; 3 unknown.
    """
    from exactropy.api.proofs import prove

    decision = prove(claim, given, base=base)
    if certificate:
        if evidence := decision.certificate or decision.counterexample:
            options.write(json.dumps(evidence, ensure_ascii=False, indent=2), certificate)
        else:
            click.echo(f"There is nothing to save, so {certificate} was not written.", err=True)
    options.emit(decision, **output)
    return _STATUSES[decision.verdict]
