"""Proving and refuting claims, and checking the evidence again."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from exactropy.api.answer import Answer
from exactropy.distributions.joint import Joint
from exactropy.errors import InputError, Undecided
from exactropy.exact.base import Base
from exactropy.exact.value import DEFAULT_DIGITS, ValueLike
from exactropy.limits import Limit
from exactropy.proving.evidence import Finding, examine
from exactropy.proving.prover import decide
from exactropy.proving.verdict import Status, Verdict
from exactropy.syntax.derivation import Derivation, Phrase
from exactropy.syntax.parser import parse
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Node

CERTIFICATE_BYTES = Limit("the size of a certificate in bytes", 50_000_000)

_HEADLINES = {
    "proved": Phrase("Proved: {0}, {1}.", "已证明：{0}（{1}）。"),
    "refuted": Phrase("Refuted: it is not true that {0}.", "已否证：{0} 不成立。"),
    "unknown": Phrase("Unknown: {0}; {1}.", "未判定：{0}；{1}。"),
}
# A claim that needs assumptions is not stated ahead of them.
_PROVED_BELOW = Phrase("Proved: {1}.", "已证明：{1}。")
_VALID = {
    "proved": Phrase("Valid: this proves {0}.", "有效：这证明了 {0}。"),
    "refuted": Phrase("Valid: this refutes {0}.", "有效：这否证了 {0}。"),
}
_ASSUMING = Phrase("It assumes {0}.", "其假设为 {0}。")
_BASE = Phrase("Logarithms are to base {0}.", "对数以 {0} 为底。")
_INVALID = Phrase("Invalid: {0}.", "无效：{0}。")


class Decision(Answer):
    """The verdict on a claim, with its proof or its counterexample."""

    def __init__(self, claim: Node, given: list[Node], found: Verdict) -> None:
        self._claim, self._given, self._found = claim, given, found
        self.verdict: Status = found.status

    @property
    def reason(self) -> str:
        return str(self._found.reason)

    @property
    def used(self) -> list[str]:
        """The assumptions that the proof relies on."""
        return list(map(to_text, self._found.used))

    @property
    def certificate(self) -> dict[str, Any] | None:
        """The proof as data for JSON, which `verify` checks."""
        return self._found.certificate.to_dict() if self._found.certificate else None

    @property
    def counterexample(self) -> dict[str, Any] | None:
        """The distribution and the exact values of both sides, as data for JSON."""
        return self._found.counterexample.to_dict() if self._found.counterexample else None

    @property
    def joint(self) -> Joint | None:
        """The counterexample as a distribution to evaluate things on, if it is one finite table."""
        match self.counterexample:
            case {"variables": names, "draws": [{"count": 1} as table], "scales": scales} if (
                not scales
            ):
                rows = zip(map(tuple, table["outcomes"]), table["probabilities"], strict=True)
                return Joint(dict(rows), names)
        return None

    def __bool__(self) -> bool:
        if self.verdict == "unknown":
            raise Undecided(self.reason)
        return self.verdict == "proved"

    def summary(self, digits: int = DEFAULT_DIGITS) -> Derivation:
        words = _PROVED_BELOW if self._found.used else _HEADLINES[self.verdict]
        headline = Derivation((words(self._claim, self._found.reason),))
        return headline + self.derivation() if self._found.explain else headline

    def derivation(self, digits: int = DEFAULT_DIGITS) -> Derivation:
        return self._found.derivation() if self._found.explain else self.summary()

    def to_dict(self, digits: int = DEFAULT_DIGITS) -> dict[str, Any]:
        evidence = {"certificate": self.certificate, "counterexample": self.counterexample}
        stated = evidence["certificate"] or evidence["counterexample"] or {}
        return {
            "verdict": self.verdict,
            "claim": stated.get("claim", to_text(self._claim)),
            "given": stated.get("given", list(map(to_text, self._given))),
            "reason": self.reason,
            "used": self.used,
        } | {key: data for key, data in evidence.items() if data}


class Verification(Answer):
    """Whether saved evidence is sound; if so, the statement that it proves or refutes."""

    def __init__(self, finding: Finding) -> None:
        self._finding = finding
        self.valid, self.fault = finding.fault is None, finding.fault
        self.verdict = finding.verdict if self.valid else None
        self.claim, self.given = to_text(finding.claim), list(map(to_text, finding.given))

    def __bool__(self) -> bool:
        return self.valid

    def summary(self, digits: int = DEFAULT_DIGITS) -> Derivation:
        verdict, claim, given, base, provided, fault = self._finding
        if fault is not None:
            return Derivation((_INVALID(fault),))
        return Derivation(
            (_VALID[verdict](claim), *map(_ASSUMING, [*given, *provided]), _BASE(base))
        )

    def derivation(self, digits: int = DEFAULT_DIGITS) -> Derivation:
        return self.summary()

    def to_dict(self, digits: int = DEFAULT_DIGITS) -> dict[str, Any]:
        keys = ("valid", "verdict", "claim", "given", "fault")
        base, provided = self._finding.base, self._finding.provided
        setting = {"base": to_text(base), "provided": list(map(to_text, provided))}
        return {key: getattr(self, key) for key in keys} | setting


def prove(claim: str, given: str | Iterable[str] = (), *, base: Base | ValueLike = 2) -> Decision:
    """Decide whether `claim` holds for every distribution that meets the assumptions `given`.

    The verdict is "proved", "refuted" or "unknown", and the first two are never wrong.
    """
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for text in (claim, *texts):
        if not isinstance(text, str):
            raise InputError(f"a claim or an assumption is text, not {type(text).__name__}")
    tree, assumptions = parse(claim), list(map(parse, texts))
    return Decision(tree, assumptions, decide(tree, assumptions, base=Base(base).tree()))


def verify(evidence: Decision | Mapping[str, Any] | str | bytes | PathLike[str]) -> Verification:
    """Check a certificate or a counterexample without any search.

    Give the data, its JSON, the path of a file that holds it, or all that `prove` answered.
    """
    if isinstance(evidence, Decision):
        evidence = evidence.to_dict()
    if isinstance(evidence, PathLike) or (
        isinstance(evidence, str) and not evidence.lstrip().startswith("{")
    ):
        evidence = _contents(Path(evidence))
    return Verification(examine(_json(evidence) if isinstance(evidence, str | bytes) else evidence))


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(CERTIFICATE_BYTES.most + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _json(source: str | bytes) -> object:
    CERTIFICATE_BYTES.enforce(len(source))
    try:
        return json.loads(source, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        hint = "Save one with: exactropy prove CLAIM --certificate FILE"
        raise InputError(f"this is not a certificate in JSON: {error}", hint=hint) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With two keys "claim", a reader might see one claim while the other is checked."""
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key occurs twice in one object")
    return found
