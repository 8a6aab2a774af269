"""A worker's side of checking: it reads one document, then yields a finding at each request."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from exactropy.checking.patience import Patience, fault
from exactropy.checking.reading.document import Document
from exactropy.checking.reading.files import read_file, read_text
from exactropy.checking.verdicts import Finding
from exactropy.errors import ExactropyError


class Source(NamedTuple):
    """A file, or where `text` is given, a document that only goes by that name."""

    name: str
    text: str | None = None


_findings: Iterator[Finding] = iter(())


@cache
def _patience() -> Patience:
    patience = Patience()
    patience.start_clock()
    return patience


def begin(source: Source, seconds: float) -> Document:
    from exactropy.checking.judging import judge

    global _findings
    name, text = source
    document = read_file(Path(name)) if text is None else read_text(text, name, Path())
    _patience().seconds = seconds
    _findings = iter(judge(document, _patience()))
    return document


def next_finding(is_hopeless: bool) -> Finding | None:
    _patience().is_exhausted = is_hopeless
    try:
        return next(_findings, None)
    except ExactropyError:
        raise
    except Exception as error:
        raise fault(error, "the next step") from error
