import pytest

from exactropy.checking.reading.files import read_text
from exactropy.checking.running import Checked
from exactropy.checking.verdicts import Finding


@pytest.fixture
def checked():
    """A document whose steps are given the verdicts in turn, whatever they say."""

    def make(text, *verdicts, name="notes.md", **details):
        document = read_text(text, name)
        links = [link for formula in document.formulas() for link in formula.links()]
        pairs = zip(links, verdicts, strict=True)
        return [Checked(document, tuple(Finding(k, v, "why", **details) for k, v in pairs))]

    return make
