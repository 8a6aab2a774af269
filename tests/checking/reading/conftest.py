import pytest

from exactropy.checking.reading.files import read_text
from exactropy.syntax.print_text import to_text


def _side(side):
    shown = to_text(side.tree) if side.tree else "UNREAD"
    return f"{shown} {side.unit}" if side.unit else shown


def _chain(chain):
    steps = "".join(f" {link.sign} {_side(link.right)}" for link in chain.links)
    conditions = "".join(f" [{_chain(condition)}]" for condition in chain.conditions)
    lead = f"{chain.lead}: " if chain.lead else ""
    return f"{lead}{_side(chain.sides[0])}{steps}{conditions}{' (aside)' * chain.aside}"


@pytest.fixture
def claims():
    """The chains of a text that relate something, as `lead: a = b [condition]`."""

    def read(text, name="notes.md", folder=None):
        formulas = read_text(text, name, folder).formulas()
        return [_chain(chain) for formula in formulas for chain in formula.chains if chain.links]

    return read


@pytest.fixture
def links():
    def read(text, name="notes.md", folder=None):
        return [link for f in read_text(text, name, folder).formulas() for link in f.links()]

    return read
