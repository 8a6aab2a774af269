"""Timing exactropy beside a peer, in one run, on inputs drawn afresh.

A topic is a module with a generator `races()`. `python benchmarks/run.py` runs them all.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

EXACTROPY = str(Path(sys.executable).with_name("exactropy"))


class Race(NamedTuple):
    """One job: our seconds, and the peer's with the ratio aimed for. A baseline has no target."""

    job: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: float | None = 2
    remark: str = ""

    @property
    def is_missed(self) -> bool:
        return bool(self.theirs and self.target and self.theirs / self.ours < self.target)

    def row(self) -> str:
        peer = f"{self.peer}, {_duration(self.theirs)}" if self.theirs else self.peer
        ratio = f"{self.theirs / self.ours:,.1f}x" if self.theirs else ""
        target = f"{self.target:g}x" if self.theirs and self.target else ""
        remark = " ".join(filter(None, ["**missed**" * self.is_missed, self.remark]))
        return f"| {self.job} | {_duration(self.ours)} | {peer} | {ratio} | {target} | {remark} |"


def seconds(job: Callable, draw: Callable | None = None, runs: int = 5, budget: float = 3) -> float:
    """The median time of `job`, or of `job(draw())` with the drawing left out of the time.

    Runs stop early once `budget` seconds are spent. Drawing afresh keeps caches from helping.
    """
    times = []
    while len(times) < runs and sum(times) < budget:
        inputs = [draw()] if draw else []
        start = time.perf_counter()
        job(*inputs)
        times.append(time.perf_counter() - start)
    return sorted(times)[(len(times) - 1) // 2]


def command_seconds(*words: str, runs: int = 9) -> float:
    """The median time of a whole process, which must answer: exit status 0 or 1."""

    def run() -> None:
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1) or "Traceback" in done.stderr:
            raise RuntimeError(done.stderr)

    return seconds(run, runs=runs, budget=6)


def report(races: Iterable[Race]) -> None:
    print("| job | exactropy | peer | ratio | target | remark |\n" + "| --- " * 6 + "|")
    for race in races:
        print(race.row(), flush=True)


def _duration(time_taken: float) -> str:
    return f"{time_taken:.3g} s" if time_taken >= 1 else f"{time_taken * 1000:.3g} ms"
