"""The reader's way of declining."""

from __future__ import annotations

from exactropy.errors import InputError
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Node


class NotLinear(InputError):
    """A formula is outside the language of linear claims; another prover may still read it."""

    def __init__(self, node: Node, fault: str, hint: str | None = None) -> None:
        super().__init__(f"{to_text(node)} {fault}", node.span, hint)
