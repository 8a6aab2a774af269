"""`exactropy check`."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

import click

from exactropy.cli import options
from exactropy.cli.options import Status
from exactropy.cli.progress import progress_display
from exactropy.errors import InputError

if TYPE_CHECKING:
    from exactropy.api.check import Report
    from exactropy.checking.verdicts import Verdict
    from exactropy.syntax.derivation import Language

_FORMATS_BY_SUFFIX = {".html": "html", ".json": "json"}


@click.command("check")
@click.argument("paths", nargs=-1, required=True, metavar="FILE_OR_FOLDER...")
@click.option("--strict", is_flag=True, help="Exit 3 unless every claim is proved.")
@click.option("--quiet", "-q", is_flag=True, help="List only the steps that need attention.")
@click.option("--all", "everything", is_flag=True, help="List definitions too.")
@click.option(
    "--format",
    type=click.Choice(["text", "json", "html", "github", "latex", "markdown"]),
    help="The form of the report.  [default: text, or as --output ends in .html or .json]",
)
@options.language_option
@options.standalone_option
@options.output_option
@click.option("--seconds", default=5.0, show_default=True, help="Processor time for one step.")
@click.option("--jobs", "-j", type=int, help="Files at once.  [default: one per processor]")
@click.option(
    "--stdin-name",
    default="<stdin>",
    metavar="NAME",
    help="The name of standard input in the report. Its suffix gives the format.",
)
def command(
    paths: tuple[str, ...],
    strict: bool,
    quiet: bool,
    everything: bool,
    format: str | None,
    lang: Language,
    standalone: bool,
    output: str | None,
    seconds: float,
    jobs: int | None,
    stdin_name: str,
) -> Status:
    """Verify each step of the derivations in .tex, .md, .txt and .ipynb files.

    \b
    exactropy check notes.tex
    exactropy check lectures/ --quiet
    exactropy check post.md -o report.html
    echo '$H(X|Y) \\le H(X)$' | exactropy check -

    Exit status: 0 no step refuted; 1 a step refuted; 2 a file could not be read;
    3 with --strict, a claim not proved.
    """
    from exactropy.api.check import check
    from exactropy.checking.reading.files import decoded

    format = format or (
        "latex" if standalone else _FORMATS_BY_SUFFIX.get(Path(output or "").suffix)
    )
    if standalone and format != "latex":
        raise InputError("only LaTeX can be standalone", hint="Use --format latex.")
    files = [path for path in paths if path != "-"]
    if output and os.path.realpath(output) in map(os.path.realpath, files):
        raise InputError(f"the report would overwrite {output}")
    text = decoded(sys.stdin.buffer.read()) if "-" in paths else None
    with progress_display():
        report = check(*files, text=text, name=stdin_name, seconds=seconds, jobs=jobs)
    show = _shown(quiet or format == "github", strict, everything)
    colour = not output and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    options.write(_rendered(report, format or "text", show, lang, standalone, colour), output)
    for file, cause in report.unreadable.items():
        click.echo(f"error: cannot read {file}: {cause}", err=True)
    return _status(report, strict)


def _shown(quiet: bool, strict: bool, everything: bool) -> Collection[Verdict]:
    from exactropy.checking.verdicts import VERDICTS
    from exactropy.render.check.steps import CLAIMS, PROBLEMS, UNPROVED

    if everything:
        return VERDICTS
    return CLAIMS if not quiet else UNPROVED if strict else PROBLEMS


def _rendered(
    report: Report,
    format: str,
    show: Collection[Verdict],
    lang: Language,
    standalone: bool,
    colour: bool,
) -> str:
    match format:
        case "text":
            return report.text(show, colour=colour)
        case "github":
            return report.github(show)
        case "html":
            return report.html()
        case "latex":
            return report.typeset(show).latex(lang, standalone=standalone)
        case "markdown":
            return report.typeset(show).markdown(lang)
    return report.render(format)


def _status(report: Report, strict: bool) -> Status:
    if report.refuted:
        return Status.REFUTED
    if report.unreadable:
        return Status.BAD_INPUT
    return Status.UNDECIDED if strict and not report.all_proved else Status.ANSWERED
