"""Findings as a compiler reports them, and as GitHub's workflow commands."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from exactropy.checking.reading.document import Place
from exactropy.checking.running import Checked
from exactropy.checking.verdicts import Finding, Verdict
from exactropy.render.check.steps import PROBLEMS, as_read, details, findings_of, gaps_of, tally

_LONGEST_LINE = 600
_MOST_RECALLED = 10
_STYLES = {"proved": "32", "refuted": "1;31", "suspect": "1;33", "tested": "36", "warning": "33"}
_LEVELS = {"refuted": "error", "suspect": "warning"}


def text_report(results: Sequence[Checked], shown: Collection[Verdict], *, colour: bool) -> str:
    def heading(place: Place, word: str, message: str) -> str:
        word = f"\x1b[{_STYLES.get(word, '2')}m{word}\x1b[0m" if colour else word
        return f"{_printable(str(place))}: {word}: {_printable(message)}"

    findings = [finding for finding in findings_of(results) if finding.verdict in shown]
    lines = []
    for finding in findings:
        lines.append(heading(finding.link.place, finding.verdict, finding.reason))
        lines += (f"    {_printable(line)}" for line in _body(finding))
    lines += (heading(gap.place, "warning", gap.problem) for gap in gaps_of(results))
    return "\n".join([*lines, *[""] * bool(lines), *_recalled(findings), tally(results)])


def _body(finding: Finding) -> list[str]:
    return [as_read(finding.link), *(f"{label}: {text}" for label, text in details(finding))]


def _recalled(findings: list[Finding]) -> Iterator[str]:
    """Where the problems are, if other findings stand between them and the end."""
    if all(finding.verdict in PROBLEMS for finding in findings):
        return
    for verdict in sorted(PROBLEMS, reverse=True):
        places = list(dict.fromkeys(str(f.link.place) for f in findings if f.verdict == verdict))
        more = len(places) - _MOST_RECALLED
        if places:
            listed = ", ".join(map(_printable, places[:_MOST_RECALLED]))
            yield f"{verdict} at {listed}" + (f" and {more} more" if more > 0 else "")


def _printable(text: str) -> str:
    """One line of moderate length, with no control characters from the document."""
    if len(text) > _LONGEST_LINE:
        text = f"{text[: _LONGEST_LINE // 2]} [...] {text[-_LONGEST_LINE // 2 :]}"
    return "".join(c if c.isprintable() else " " for c in text)


def github_report(results: Sequence[Checked], shown: Collection[Verdict]) -> str:
    """Lines that GitHub Actions turns into annotations on the files."""
    lines = [
        _command(f.link.place, _LEVELS.get(f.verdict, "notice"), f.verdict, [f.reason, *_body(f)])
        for f in findings_of(results)
        if f.verdict in shown
    ]
    lines += (_command(gap.place, "warning", "not read", [gap.problem]) for gap in gaps_of(results))
    return "\n".join([*lines, tally(results)])


def _command(place: Place, level: str, title: str, message: list[str]) -> str:
    """A line within a notebook's cell is no line of its file, so it goes in the title."""
    properties = {"file": place.file, "line": str(place.line), "title": title}
    if place.cell is not None:
        properties |= {"line": "1", "title": f"{title} in cell {place.cell} line {place.line}"}
    listed = ",".join(
        f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    body = "\n".join(map(_printable, message))
    return f"::{level} {listed}::{_escaped(body)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
