"""`exactropy check`: how its time grows with the document."""

import random
import tempfile
from pathlib import Path

from harness import EXACTROPY, Race, command_seconds, report, seconds

import exactropy as ex


def problem(number: int) -> str:
    """A section with a worked number, an identity and a derivative, none seen before."""
    a, b = random.sample(range(1, 500), 2)
    n, k = a + b, random.randrange(2, 500)
    x, y, z = random.sample("ABCUVWXYZ", 3)
    return rf"""
\section{{Problem {number}}}
Logarithms are to base 2. Let $p = (\frac{{{a}}}{{{n}}}, \frac{{{b}}}{{{n}}})$. Then
\begin{{align}}
H(p) &= -\frac{{{a}}}{{{n}}} \log \frac{{{a}}}{{{n}}}
     - \frac{{{b}}}{{{n}}} \log \frac{{{b}}}{{{n}}} \\
     &\le 1.
\end{{align}}
For any random variables ${x}$, ${y}$ and ${z}$,
\begin{{align}}
{k} I({x}; {y}, {z}) &= {k} I({x}; {z}) + {k} I({x}; {y} \mid {z}) \\
     &\ge {k} I({x}; {z}).
\end{{align}}
For $t > 0$ define $f(t) = {k} t \ln t$, so that $f'(t) = {k} \ln t + {k}$.
"""


def notes(problems: int) -> str:
    return "".join(map(problem, range(problems)))


def check(text: str) -> None:
    checked = ex.check(text=text, name="notes.tex")
    assert checked.all_proved, checked.text()


def races():
    small = seconds(check, lambda: notes(40), runs=3, budget=10)
    large = seconds(check, lambda: notes(400), runs=1)
    remark = f"ten times the document takes {large / small:.1f} times as long"
    yield Race("`check`, 2,000 claims", large, "12 times 200 claims", 12 * small, 1, remark)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "first.tex").write_text(notes(1))
        yield Race("`exactropy check`, one section", command_seconds(EXACTROPY, "check", folder))
        for number in range(8):
            Path(folder, f"notes{number}.tex").write_text(notes(25))
        serial = command_seconds(EXACTROPY, "check", folder, "--jobs", "1", runs=1)
        parallel = command_seconds(EXACTROPY, "check", folder, runs=1)
        yield Race("`exactropy check`, 8 files of 25 sections", parallel, "--jobs 1", serial, None)


if __name__ == "__main__":
    report(races())
