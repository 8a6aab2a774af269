"""A progress display on a terminal, for work that turns out to take a while."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from exactropy.optimization.progress import reporting_to

_QUIET_SECONDS = 0.5


@contextmanager
def progress_display() -> Iterator[None]:
    """Show the stage that a solver reports, on stderr if that is a terminal, and then erase it."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console, Group, RenderableType
    from rich.live import Live
    from rich.progress import BarColumn, Progress, SpinnerColumn

    started = time.monotonic()
    bar = Progress(SpinnerColumn(), "{task.description}", BarColumn())
    task = bar.add_task("Reading the problem", total=None)

    def show(stage: str, done: int, total: int | None) -> None:
        nonlocal task
        bar.remove_task(task)
        task = bar.add_task(stage, completed=done, total=total)

    def frame() -> RenderableType:
        return bar if time.monotonic() - started >= _QUIET_SECONDS else Group()

    console = Console(stderr=True)
    live = Live(get_renderable=frame, console=console, transient=True, redirect_stdout=False)
    with live, reporting_to(show):
        yield
