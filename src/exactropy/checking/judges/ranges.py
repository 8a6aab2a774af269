"""The ranges that letters have by custom, where the text states none."""

from __future__ import annotations

from exactropy.checking.context.symbols import letter
from exactropy.syntax.build import ONE, ZERO, relate
from exactropy.syntax.tree import Node, Relation

_PROBABILITIES = frozenset({"p", "q", "epsilon", "varepsilon"})
_SCALES = frozenset({"sigma", "n", "N", "P", "T"})
_WEIGHTS = frozenset({"alpha", "delta", "theta", "pi", "f", "r"})


def unit_interval(name: Node) -> Node:
    return Relation((ZERO, name, ONE), ("<", "<"))


def natural_range(name: Node, *, is_scale: bool = False) -> Node | None:
    """`is_scale` says that `name` is a parameter of a distribution, and so at least positive."""
    if letter(name) in _PROBABILITIES or (is_scale and letter(name) in _WEIGHTS):
        return unit_interval(name)
    is_positive = letter(name) in _SCALES or (is_scale and letter(name) not in ("mu", "m"))
    return relate(name, ">", ZERO) if is_positive else None
