"""Oversized input is refused within a small allowance of memory and time, and Ctrl-C is clean."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

resource = pytest.importorskip("resource", reason="caps on a process need Unix")

COMMAND = [sys.executable, "-m", "exactropy"]
NESTED = "(" * 10_000 + "1" + ")" * 10_000


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))


def run(*arguments):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(
        [*COMMAND, *arguments], capture_output=True, text=True, preexec_fn=capped, env=environment
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["eval", "10^10^10"],
        ["eval", "1e-999999999"],
        ["eval", "pi", "--digits", "1000000000"],
        ["eval", NESTED],
        ["eval", r"\sqrt{" * 10_000 + "2" + "}" * 10_000],
        ["eval", "H(uniform(10^12))"],
        ["eval", "sum_{i=1}^{10^12} floor(sqrt(i))"],
        ["maxent", "--over", "x in 1..10^12", "E[x] = 3"],
        ["maxent", "--over", "x in 1..6", "E[x^(10^10)] = 3"],
        ["prove", f"H(X) <= {NESTED}"],
        ["prove", "H(X) <= 10^10^10*H(X)"],
        ["reference", "entropy", "--count", "1000000000"],
    ],
    ids=lambda arguments: " ".join(arguments)[:40],
)
def test_oversized_input_is_refused_with_its_limit(arguments):
    done = run(*arguments)
    assert done.returncode == 2, done.stderr[-500:]
    assert "over the limit" in done.stderr
    assert len(done.stderr) < 600


@pytest.mark.parametrize(
    "trap",
    [r"\def\a{\a\a} $\a = 1$", r"\input{notes}", f"${NESTED} = 1$"],
    ids=["macro", "cycle", "brackets"],
)
def test_a_runaway_document_is_checked_around_the_trap(trap, tmp_path):
    (notes := tmp_path / "notes.tex").write_text(f"{trap}\n\nClearly $\\log_2 8 = 3$.\n")
    done = run("check", str(notes))
    assert done.returncode == 0, done.stderr[-500:]
    assert "notes.tex:3: proved" in done.stdout


def children(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


@pytest.mark.skipif(
    not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="needs /proc"
)
def test_an_interrupt_stops_the_command_and_its_worker():
    script = (
        "import signal, time; from exactropy.cli import eval, main;"
        "from exactropy.exact import worker;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"  # a background job ignores it
        "eval.command.callback = lambda **_: worker.bounded(time.sleep, 60, seconds=60);"
        "raise SystemExit(main.run(['eval', '1']))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as process:
        while not (workers := children(process)):
            assert process.poll() is None
            time.sleep(0.05)
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert not process.stderr.read().strip()
    assert not Path(f"/proc/{workers[0]}").exists()
