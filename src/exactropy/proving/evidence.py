"""Check saved evidence: a certificate, a counterexample, or a whole answer that holds one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from exactropy.proving.linear import certificate, refutation
from exactropy.proving.linear.saved import Malformed, formula, listed, stated
from exactropy.proving.linear.verifier import InvalidProof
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
    statement = *stated(evidence), [*map(formula, listed(evidence.get("provided", [])))]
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
        case {"kind": "analytic", "cases": _}:
            return "refuted", _check_case
    raise Malformed("this holds no certificate or counterexample of a known format")


def _check_analytic(evidence: Mapping[str, Any]) -> None:
    from exactropy.proving.analytic.certificate import verify

    if not verify(evidence):
        raise InvalidProof("the steps do not prove the claim")


def _check_case(evidence: Mapping[str, Any]) -> None:
    from exactropy.proving.analytic.refutation import verify

    if not verify(evidence):
        raise InvalidProof("the case does not refute the claim with the values that it shows")


def _check_cover(answer: Mapping[str, Any], evidence: Mapping[str, Any], verdict: str) -> None:
    shown = {"verdict": verdict, "claim": evidence["claim"], "given": evidence["given"]}
    for key, value in shown.items():
        if answer.get(key, value) != value:
            raise InvalidProof(f'the answer and its evidence differ in "{key}"')
