"""Checking the derivations in notes."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from exactropy.api.answer import Answer
from exactropy.checking.reading.document import Gap
from exactropy.checking.reading.files import FORMATS as SUFFIXES, documents_in
from exactropy.checking.running import Checked, check_documents
from exactropy.checking.session import Source
from exactropy.checking.verdicts import VERDICTS, Finding, Verdict
from exactropy.errors import InputError
from exactropy.exact.value import DEFAULT_DIGITS
from exactropy.render.check import steps
from exactropy.render.check.text import github_report, text_report
from exactropy.render.check.typeset import derivation_report
from exactropy.syntax.derivation import Derivation

DEFAULT_SECONDS = 5
_MOST_SECONDS = 86_400


def check(
    *paths: str | os.PathLike[str],
    text: str | None = None,
    name: str = "<text>",
    seconds: float = DEFAULT_SECONDS,
    jobs: int | None = None,
) -> Report:
    """Give a verdict on every step in the files and folders, or in `text`.

    The suffix of `name` says what format `text` is in. A step that needs more than `seconds` of
    processor time is unknown. `jobs` files are checked at once, by default one per processor.
    """
    if not seconds > 0 or (jobs is not None and jobs < 1):
        raise InputError("seconds and jobs must be positive numbers")
    if seconds > _MOST_SECONDS:
        raise InputError(f"a step may take at most {_MOST_SECONDS:,} seconds")
    sources = [] if text is None else [Source(name, text)]
    sources += _files(paths)
    if not sources:
        raise InputError("there is nothing to check", hint="Give files, folders or text.")
    results = check_documents(sources, seconds=seconds, jobs=jobs or os.cpu_count() or 1)
    if all(checked.error for checked in results):
        raise InputError(f"cannot read {results[0].document.file}: {results[0].error}")
    return Report(results)


def _files(paths: Sequence[str | os.PathLike[str]]) -> list[Source]:
    files: dict[str, Source] = {}
    for path in map(Path, paths):
        if not os.path.exists(path):
            is_text = "$" in str(path) or "=" in str(path)
            hint = "Text goes on standard input, or in check(text=...)." if is_text else None
            raise InputError(f"there is no file or folder {path}", hint=hint)
        if not (found := documents_in(path)):
            raise InputError(f"{path} holds no documents", hint=f"They end in {' '.join(SUFFIXES)}")
        for file in found:
            files.setdefault(os.path.realpath(file), Source(str(file)))
    return list(files.values())


class Report(Answer):
    """The verdicts on one or more documents."""

    def __init__(self, results: Sequence[Checked]) -> None:
        self._results = tuple(results)
        self.steps: list[Finding] = steps.findings_of(results)
        self.counts: dict[Verdict, int] = steps.counts(self.steps)
        #: What was left unread within the documents, such as a missing \input.
        self.gaps: list[Gap] = steps.gaps_of(results)
        #: The files that could not be read at all, and why.
        self.unreadable: dict[str, str] = {c.document.file: c.error for c in results if c.error}

    @property
    def refuted(self) -> list[Finding]:
        return [step for step in self.steps if step.verdict == "refuted"]

    @property
    def all_proved(self) -> bool:
        """Whether everything was read, and every claim in it proved."""
        is_open = any(self.counts[verdict] for verdict in steps.UNPROVED)
        return not (is_open or self.gaps or self.unreadable)

    def summary(self, digits: int = DEFAULT_DIGITS) -> Derivation:
        return self.typeset(steps.PROBLEMS)

    def derivation(self, digits: int = DEFAULT_DIGITS) -> Derivation:
        return self.typeset(VERDICTS)

    def to_dict(self, digits: int = DEFAULT_DIGITS) -> dict[str, Any]:
        return steps.data(self._results)

    def text(self, show: Collection[Verdict] = steps.CLAIMS, *, colour: bool = False) -> str:
        """The steps whose verdict is in `show`, then a count of each verdict."""
        return text_report(self._results, show, colour=colour)

    def typeset(self, show: Collection[Verdict] = steps.CLAIMS) -> Derivation:
        """The same for `.latex()` or `.markdown()`."""
        return derivation_report(self._results, show)

    def github(self, show: Collection[Verdict] = steps.PROBLEMS) -> str:
        return github_report(self._results, show)

    def html(self) -> str:
        from exactropy.render.check.page import html_report

        return html_report(self._results)

    def __repr__(self) -> str:
        return self.text(steps.PROBLEMS)
