"""Check saved evidence: a certificate, a counterexample, or a whole answer that holds one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from exactropy.proving.linear import certificate, refutation
from exactropy.proving.linear.saved import Malformed, listed, stated, text
from exactropy.proving.linear.verifier import InvalidProof
from exactropy.syntax.parser import parse
from exactropy.syntax.tree import Node

_Outcome = Literal["proved", "refuted"]


class Finding(NamedTuple):
    """What the evidence says that it shows; and, unless it does show that, the `fault`."""

    verdict: _Outcome
    claim: Node
    given: list[Node]
    base: Node
    provided: list[Node]
    fault: str | None


def examine(data: object) -> Finding:
    if not isinstance(data, Mapping):
        raise Malformed("a certificate is a JSON object")
    evidence = data.get("certificate", data.get("counterexample", data))
    verdict, check = _checker(evidence)
    statement = *stated(evidence), [parse(text(p)) for p in listed(evidence.get("provided", []))]
    try:
        if evidence is not data:
            _check_cover(data, evidence, verdict)
        check(evidence)
    except InvalidProof as error:
        return Finding(verdict, *statement, error.cause)
    return Finding(verdict, *statement, None)


def _checker(evidence: object) -> tuple[_Outcome, Callable[[Any], object]]:
    match evidence:
        case {"format": certificate.FORMAT}:
            return "proved", certificate.LinearCertificate.from_dict
        case {"format": refutation.FORMAT}:
            return "refuted", refutation.load_refutation
        case {"kind": "analytic", "proof": _}:
            return "proved", _check_analytic
    hint = "Every proof can be verified, and the counterexamples to linear claims."
    raise Malformed("this holds no certificate or counterexample of a known format", hint=hint)


def _check_analytic(evidence: Mapping[str, Any]) -> None:
    from exactropy.proving.analytic.certificate import verify

    if not verify(dict(evidence)):
        raise InvalidProof("the steps do not prove the claim")


def _check_cover(answer: Mapping[str, Any], evidence: Mapping[str, Any], verdict: str) -> None:
    shown = {"verdict": verdict, "claim": evidence["claim"], "given": evidence["given"]}
    for key, value in shown.items():
        if answer.get(key, value) != value:
            raise InvalidProof(f'the answer and its evidence differ in "{key}"')
