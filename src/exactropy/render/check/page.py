"""One self-contained HTML page: the documents again, with each step marked by its verdict."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from exactropy.checking.reading import document as read
from exactropy.checking.reading.document import Chain, Formula, Link, Place, Sentence, Side
from exactropy.checking.reading.words import UNIT
from exactropy.checking.running import Checked
from exactropy.checking.verdicts import Finding
from exactropy.render.check.mathml import mathml
from exactropy.render.check.steps import PROBLEMS, counts, details, findings_of, latex_sign
from exactropy.syntax.print_latex import to_latex
from exactropy.syntax.tree import Add, Text

_MARKS = {"proved": "✓", "refuted": "✗", "suspect": "!", "tested": "~", "unknown": "?"}
_UNIT_SHOWN = re.compile(rf"^ *(?:{UNIT})(?![A-Za-z])")  # by the formula before it
_LONGEST_LEFT = 50  # in characters of LaTeX; two longer sides do not share a row
_LEADS = {"=>": "⇒", "<=>": "⇔"}
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header><h1>{title}</h1><p class="counts">{counts}</p>{problems}</header>
{documents}
</body>
</html>"""


def html_report(results: Sequence[Checked]) -> str:
    findings = findings_of(results)
    anchors = {id(finding): f"step-{number}" for number, finding in enumerate(findings, 1)}
    problems = "".join(
        f'<li>{_badge(f)} <a href="#{anchors[id(f)]}">{escape(str(f.link.place))}</a> '
        f"{escape(f.reason)}</li>"
        for f in findings
        if f.verdict in PROBLEMS
    )
    subject = results[0].document.file if len(results) == 1 else f"{len(results)} files"
    return _PAGE.format(
        title=escape(f"exactropy check: {subject}"),
        style=files(__package__).joinpath("page.css").read_text("utf-8"),
        counts=" ".join(
            f'<span class="badge {verdict if count else "none"}">{count} {verdict}</span>'
            for verdict, count in counts(findings).items()
        ),
        problems=f'<ul class="problems">{problems}</ul>' if problems else "",
        documents="\n".join(_Article(checked, anchors).html() for checked in results),
    )


class _Article:
    def __init__(self, checked: Checked, anchors: dict[int, str]) -> None:
        self._checked, self._anchors = checked, anchors
        self._unplaced: dict[tuple[object, ...], list[Finding]] = defaultdict(list)
        for finding in reversed(checked.findings):
            self._unplaced[_key(finding.link)].append(finding)
        self._notes: list[str] = []

    def html(self) -> str:
        document, error = self._checked.document, self._checked.error
        parts = [f"<h2>{escape(document.file)}</h2>"]
        parts += [f'<p class="gap">Not read: {escape(error)}</p>'] if error else []
        parts += (part for block in document.blocks for part in self._block(block))
        parts += self._flushed()
        for finding in (f for found in self._unplaced.values() for f in found):
            parts += [
                f"<p>{self._marked(finding, self._link(finding.link))}</p>",
                self._note(finding),
            ]
        return "<article>\n" + "".join(parts) + "\n</article>"

    def _block(self, block: read.Block) -> Iterator[str]:
        if not isinstance(block, Sentence) or block.opens_paragraph:
            yield from self._flushed()
        match block:
            case Sentence():
                yield '\n<div class="paragraph"></div>' if block.opens_paragraph else " "
                yield from self._sentence(block)
            case read.Heading(_, level, title) if level != read.RUN_IN_LEVEL:
                yield f"\n<h{min(level + 2, 6)}>{escape(title)}</h{min(level + 2, 6)}>"
            case read.Opening(_, kind, title) if kind != "item":
                yield f'\n<p class="label">{kind.title()} {escape(title)}</p>'
            case read.Table(_, rows):
                cells = ("".join(f"<td>{_cell(cell)}</td>" for cell in row) for row in rows)
                yield "\n<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"
            case read.Assumption(_, statement):
                yield f'\n<div class="gap">Assume {"".join(self._sentence(statement))}</div>'
            case read.Gap(place, problem):
                yield f'\n<p class="gap">{escape(f"{place}: {problem}")}</p>'

    def _sentence(self, sentence: Sentence) -> Iterator[str]:
        for i, part in enumerate(sentence.parts):
            if isinstance(part, str):
                yield escape(_UNIT_SHOWN.sub("", part) if i else part)
            elif part.displayed:
                yield from self._flushed()
                yield self._display(part)
            else:
                yield ", ".join(map(self._inline, part.chains))

    def _flushed(self) -> list[str]:
        notes, self._notes = self._notes, []
        return notes

    def _finding(self, link: Link) -> Finding | None:
        found = self._unplaced.get(_key(link))
        return found.pop() if found else None

    def _inline(self, chain: Chain) -> str:
        parts = [_lead(chain), _side(chain.sides[0])]
        for link in chain.links:
            step = self._step(link, displayed=False)
            if finding := self._finding(link):
                step = self._marked(finding, step)
                self._notes += [self._note(finding)] if finding.verdict in PROBLEMS else []
            parts.append(step)
        return "".join(parts) + self._conditions(chain)

    def _conditions(self, chain: Chain) -> str:
        return "".join(f" ({self._inline(condition)})" for condition in chain.conditions)

    def _display(self, formula: Formula) -> str:
        rows = []
        for chain in formula.chains:
            left = _lead(chain) + _side(chain.sides[0], displayed=True)
            if not chain.links or all(len(s.text) > _LONGEST_LEFT for s in chain.sides[:2]):
                rows.append(
                    f'<div class="row"><span></span><span class="whole">{left}</span></div>'
                )
                left = ""
            for link in chain.links:
                conditions = self._conditions(chain) if link is chain.links[-1] else ""
                rows.append(self._row(link, left, conditions))
                left = ""
        return f'\n<div class="display">{"".join(rows)}</div>'

    def _row(self, link: Link, left: str, conditions: str) -> str:
        finding = self._finding(link)
        cells = (
            f'<span class="line">{_line(link.place)}</span><span class="left">{left}</span>'
            f'<span class="right">{self._step(link, displayed=True)}{conditions}</span>'
        )
        if finding is None:
            return f'<div class="row">{cells}</div>'
        note = self._note(finding) if finding.verdict in PROBLEMS else ""
        badge = f'<span class="mark" tabindex="0">{_badge(finding)}{_tip(finding)}</span>'
        anchor = self._anchors[id(finding)]
        return f'<div class="row {finding.verdict}" id="{anchor}">{cells}{badge}</div>{note}'

    def _step(self, link: Link, *, displayed: bool) -> str:
        return (
            mathml(f"{{}} {latex_sign(link.sign)} {{}}")
            + "\u2060"
            + _side(link.right, displayed=displayed)
        )

    def _link(self, link: Link) -> str:
        return _side(link.left) + self._step(link, displayed=False)

    def _marked(self, finding: Finding, step: str) -> str:
        mark = f"<sup>{_MARKS[finding.verdict]}</sup>" if finding.verdict in _MARKS else ""
        return (
            f'<span class="mark step {finding.verdict}" id="{self._anchors[id(finding)]}" '
            f'tabindex="0">{step}{mark}{_tip(finding)}</span>'
        )

    def _note(self, finding: Finding) -> str:
        return f'<div class="note {finding.verdict}">{_explanation(finding)}</div>'


def _key(link: Link) -> tuple[object, ...]:
    """What tells a step of the document, whatever trees the checker settled on for it."""
    return link.place, link.left.text, link.sign, link.right.text


def _line(place: Place) -> str:
    return str(place.line) if place.cell is None else f"{place.cell}:{place.line}"


def _lead(chain: Chain) -> str:
    lead = _LEADS.get(chain.lead, chain.lead)
    return f'<span class="lead">{escape(lead)}</span> ' if lead else ""


def _side(side: Side, *, displayed: bool = False) -> str:
    """A side as it was read, which shows the author what was checked; else as it was written."""
    unit = f" {side.unit}" if side.unit else ""
    tree = side.tree if len(side.readings) == 1 else None
    first, *rest = (
        to_latex.signed_terms(tree)
        if isinstance(tree, Add)
        else [to_latex(tree) if tree else side.text]
    )
    terms = [first, *(f"{{}} {term}" for term in rest)] if first else []
    return "<wbr>".join(mathml(term, displayed=displayed) for term in terms) + unit


def _cell(cell: Side) -> str:
    return escape(cell.text) if isinstance(cell.tree, Text) else _side(cell)


def _badge(finding: Finding) -> str:
    return f'<span class="badge {finding.verdict}">{finding.verdict}</span>'


def _tip(finding: Finding) -> str:
    return f'<span class="tip note {finding.verdict}">{_explanation(finding)}</span>'


def _explanation(finding: Finding) -> str:
    heading = f"<span><b>{escape(str(finding.link.place))}: {finding.verdict}:</b> "
    lines = (f"<span><i>{label}:</i> {escape(text)}</span>" for label, text in details(finding))
    return f"{heading}{escape(finding.reason)}</span>{''.join(lines)}"
