"""`exactropy verify`."""

from __future__ import annotations

from typing import Any, BinaryIO

import click

from exactropy.cli import options
from exactropy.cli.options import Status


@click.command("verify")
@click.argument("file", type=click.File("rb"))
@options.output_options
def command(file: BinaryIO, **output: Any) -> Status:
    """Check a saved proof or counterexample, exactly and without any search.

    \b
    exactropy prove "H(X|Y) <= H(X)" --certificate proof.json
    exactropy verify proof.json
    exactropy prove "H(X|Y) <= H(X)" --format json | exactropy verify -

    Exit status: 0 valid; 1 invalid; 2 not a certificate.
    """
    from exactropy.api.proofs import CERTIFICATE_BYTES, verify

    verification = verify(file.read(CERTIFICATE_BYTES.most + 1))
    options.emit(verification, **output)
    return Status.ANSWERED if verification else Status.REFUTED
