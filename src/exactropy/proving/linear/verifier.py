"""The check that every linear proof must pass. Only integers and fractions occur here.

A proof shows a case to be impossible (Motzkin's transposition theorem): it adds up quantities that
the case makes non-negative, and reaches a negative number, or zero where one of them is positive.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from exactropy.errors import ExactropyError
from exactropy.limits import Limit
from exactropy.proving.linear.forms import CONSTANT, Form, Information, Rational, combine
from exactropy.proving.linear.problem import Case, Constraint, Copy

COPIES = Limit("the number of copies in a proof", 8)
COPY_SIZE = Limit("the number of variables in one use of the copy lemma", 12)


class InvalidProof(ExactropyError):
    """The steps do not prove the claim."""


@dataclass(frozen=True)
class Contradiction:
    """Weighted terms, by the rule that each relies on, after the `copies` have been made."""

    constraints: tuple[tuple[Rational, Constraint], ...]
    inequalities: tuple[tuple[Rational, Information], ...] = ()
    vanishing: tuple[tuple[Rational, Information], ...] = ()
    copies: tuple[Copy, ...] = ()


def verify(case: Case, proof: Contradiction) -> None:
    """Raise `InvalidProof` unless `proof` shows that no distribution meets `case`."""
    total = combine(_non_negative_terms(extended(case, proof.copies), proof))
    constant = total.pop(CONSTANT, 0)
    strict = any(weight > 0 and used.sign == ">" for weight, used in proof.constraints)
    _require(not total, "the terms do not cancel")
    _require(constant < 0 or (constant == 0 and strict), "the sum is no contradiction")


def extended(case: Case, copies: tuple[Copy, ...]) -> Case:
    """The case after these uses of the copy lemma, each of them checked."""
    COPIES.enforce(len(copies))
    for copy in copies:
        COPY_SIZE.enforce((copy.of | copy.over).bit_count())
        _require(case.discrete == case.everything, "the copy lemma needs discrete variables")
        _require(not (copy.of | copy.over) & ~case.everything, "a copy names unknown variables")
        _require(not copy.of & copy.over, "a variable is copied over itself")
        case = case.with_copies([copy])
    return case


def _non_negative_terms(case: Case, proof: Contradiction) -> Iterator[tuple[Rational, Form]]:
    for weight, constraint in proof.constraints:
        _require(constraint in case.constraints, "a constraint is not one of the statement's")
        _require(weight >= 0 or constraint.sign == "=", "an inequality has a negative weight")
        yield weight, constraint.form
    for weight, quantity in proof.inequalities:
        _require(weight >= 0, "an inequality has a negative weight")
        _require(not quantity.scope & ~case.everything, "an inequality names unknown variables")
        _require(not quantity.shared & ~case.discrete, "a differential entropy can be negative")
        yield weight, quantity.form()
    for weight, quantity in proof.vanishing:
        _require(case.forcing(quantity) is not None, "a term said to vanish need not")
        yield weight, quantity.form()


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise InvalidProof(fault)
