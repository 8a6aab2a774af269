"""A progress display on a terminal, for work that turns out to take a while."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from exactropy.optimize.progress import reporting_to

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.5


@contextmanager
def progress_display() -> Iterator[None]:
    """Show the stages that solvers report, on stderr if it is a terminal, and then erase them."""
    started = time.monotonic()
    display: Progress | None = None

    def show(stage: str, done: int, total: int | None) -> None:
        nonlocal display
        if time.monotonic() - started < _QUIET_SECONDS:
            return
        display = display or stack.enter_context(_display())
        for task in display.tasks:
            if task.description == stage:
                display.update(task.id, completed=done)
                return
            display.remove_task(task.id)
        display.add_task(stage, completed=done, total=total)

    with ExitStack() as stack:
        if sys.stderr.isatty():
            stack.enter_context(reporting_to(show))
        yield


def _display() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    return Progress(
        SpinnerColumn(),
        TextColumn("{task.description}"),
        BarColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
