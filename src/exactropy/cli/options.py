"""The options that commands share, and how an answer is written out."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from exactropy.api.answer import Answer

F = TypeVar("F", bound=Callable[..., Any])


class Status(IntEnum):
    """Exit statuses. A command returns one."""

    ANSWERED = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    FAULT = 70
    INTERRUPTED = 130


class FormulaCommand(click.Command):
    """A command whose arguments may begin with a minus sign, as `-log2(3)` does."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [p for p in self.get_params(ctx) if isinstance(p, click.Option)]
        names = {name for option in options for name in option.opts}
        takes_value = {name for option in options if not option.is_flag for name in option.opts}

        def is_formula(word: str, previous: str) -> bool:
            is_minus = word.startswith("-") and not word.startswith("--") and word != "-"
            return is_minus and word not in names and previous not in takes_value

        pairs = zip(args, ["", *args], strict=False)
        return super().parse_args(ctx, [" " * is_formula(*pair) + pair[0] for pair in pairs])


def _together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


base_option = click.option(
    "--base", default="2", metavar="2|e|B", show_default=True, help="The base of logarithms."
)
digits_option = click.option(
    "--digits", default=15, show_default=True, help="Significant digits, correctly rounded."
)
let_option = click.option(
    "--let",
    multiple=True,
    metavar="NAME=...",
    help='Define a name: "p=(1/2,1/2)", "X,Y=[[1/8,1/8],[1/4,1/2]]", "f(t)=t^2", "p=@file.csv";'
    ' or a symbol by its range: "0 < p < 1".',
)
steps_option = click.option("--steps", is_flag=True, help="Show the derivation.")
output_option = click.option(
    "--output", "-o", type=click.Path(dir_okay=False), help="Write to a file, whole or not at all."
)

language_option = click.option(
    "--lang", type=click.Choice(["en", "zh"]), default="en", help="The language of prose."
)
standalone_option = click.option(
    "--standalone", is_flag=True, help="A whole LaTeX document, not a fragment."
)

#: What `emit` takes as keywords, along with `digits_option` and `steps_option`.
output_options = _together(
    click.option(
        "--format",
        type=click.Choice(["text", "latex", "markdown", "json"]),
        help="The form of the output.  [default: text]",
    ),
    language_option,
    standalone_option,
    output_option,
)


def emit(answer: Answer, *, format: str | None, output: str | None, **options: Any) -> None:
    format = format or ("latex" if options.get("standalone") else "text")
    write(answer.render(format, **options), output)


def write(text: str, output: str | None) -> None:
    if output is None:
        click.echo(text)
        return
    from exactropy.render.files import write_whole

    write_whole(output, (text + "\n").encode())
