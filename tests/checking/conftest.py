import pytest

from exactropy.checking.judging import judge
from exactropy.checking.patience import Patience
from exactropy.checking.reading.files import read_text


@pytest.fixture
def findings():
    """The findings on a text."""

    def judged(text, name="notes.md"):
        return list(judge(read_text(text, name), Patience()))

    return judged


@pytest.fixture
def last(findings):
    """The finding on the last claim of a text."""

    def claim(text, name="notes.md"):
        found = findings(text, name)
        return next((f for f in reversed(found) if f.verdict != "definition"), found[-1])

    return claim
