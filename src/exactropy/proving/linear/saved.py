"""What saved proofs and saved counterexamples share: the header, and strict reading of JSON."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exactropy.errors import InputError
from exactropy.proving.linear.reading.faults import NotLinear
from exactropy.proving.linear.reading.statement import Statement, read_statement
from exactropy.proving.linear.verifier import InvalidProof
from exactropy.syntax.parser import parse
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Node

VERSION = 1

_RATIONAL = re.compile(r"-?[0-9]{1,4000}(/[1-9][0-9]{0,3999})?")
_LARGEST_WHOLE = 2**63


class Malformed(InputError):
    """The data is not a certificate at all, as opposed to a wrong one."""


def header(kind: str, statement: Statement) -> dict[str, Any]:
    return {
        "format": kind,
        "version": VERSION,
        "claim": to_text(statement.claim),
        "given": list(map(to_text, statement.given)),
        "base": to_text(statement.base),
    }


def statement_of(data: Mapping[str, Any], *other_keys: str) -> Statement:
    if (version := whole(data.get("version"))) != VERSION:
        raise Malformed(f"the certificate has version {version}; this exactropy reads {VERSION}")
    fields(data, "format", "version", "claim", "given", "base", *other_keys)
    try:
        return read_statement(*stated(data))
    except NotLinear as fault:
        raise InvalidProof(fault.cause) from None


def stated(data: Mapping[str, Any]) -> tuple[Node, list[Node], Node]:
    """The claim, the assumptions and the base."""
    given = list(map(formula, listed(data.get("given"))))
    return formula(data.get("claim")), given, formula(data.get("base"))


def formula(data: object) -> Node:
    return parse(text(data), latex=False)


def fields(data: object, *keys: str) -> list[Any]:
    """The values of an object with exactly these keys: nothing in a certificate goes unread."""
    if not isinstance(data, Mapping) or data.keys() != set(keys):
        raise _expected(f"an object with just the keys {', '.join(keys)}", data)
    return [data[key] for key in keys]


def listed(data: object) -> list[Any]:
    if not isinstance(data, list):
        raise _expected("a list", data)
    return data


def text(data: object) -> str:
    if not isinstance(data, str):
        raise _expected("a string", data)
    return data


def whole(data: object) -> int:
    if type(data) is not int or abs(data) > _LARGEST_WHOLE:
        raise _expected("a whole number", data)
    return data


def rational(data: object) -> Fraction:
    if not (isinstance(data, str) and _RATIONAL.fullmatch(data)):
        raise _expected('a fraction in quotes, such as "3/4"', data)
    return Fraction(data)


def _expected(what: str, found: object) -> Malformed:
    return Malformed(f"the certificate has {found!r:.60} where it needs {what}")
