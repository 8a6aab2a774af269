"""Decide a linear claim: the cheap searches for a proof and for a counterexample go first."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from exactropy.proving.linear.certificate import LinearCertificate
from exactropy.proving.linear.problem import DENIAL, Case
from exactropy.proving.linear.reading.faults import NotLinear
from exactropy.proving.linear.reading.statement import Statement, read_statement
from exactropy.proving.linear.search.copying import contradiction_by_copying
from exactropy.proving.linear.search.pools import complete_blocks
from exactropy.proving.linear.search.shannon import quick_contradiction, settle
from exactropy.proving.linear.verifier import Contradiction, InvalidProof
from exactropy.proving.linear.writing.proofs import written_proof
from exactropy.proving.verdict import Verdict
from exactropy.syntax.derivation import Phrase
from exactropy.syntax.tree import Node

if TYPE_CHECKING:
    from exactropy.proving.linear.refutation import Refutation
    from exactropy.proving.linear.witness import Witness

_IDENTITY = Phrase("by the chain rule", "由链式法则")
_SHANNON = Phrase("by Shannon's inequalities", "由香农不等式")
_COPYING = Phrase("by Shannon's inequalities and the copy lemma", "由香农不等式与复制引理")
_ASSUMPTIONS = Phrase("by the assumptions", "由假设")
_COUNTEREXAMPLE = Phrase("there is a counterexample", "存在反例")
_NOT_SHANNON = Phrase(
    "it does not follow from Shannon's inequalities, and no counterexample was found",
    "不能由香农不等式推出，也未找到反例",
)
_TOO_LARGE = Phrase(
    "neither a proof nor a counterexample was found, "
    "and there are too many variables to try all of Shannon's inequalities",
    "既未找到证明也未找到反例，且变量太多，无法穷尽香农不等式",
)
_UNREAD = Phrase(
    "no proof was found, and an assumption was left out: {0}",
    "未找到证明，且有一条假设未被采用：{0}",
)
_CONTRADICTORY = Phrase("the assumptions contradict each other", "假设相互矛盾")

# The complete program is solved at once for a small case, and as a last resort for a large one.
_SMALL, _LARGE = 8, 10
# Budgets of the copy lemma: for a first look, and after every other search has failed.
_GLANCE, _SCRUTINY = 100, 3000
_MOST_HARD_CASES = 4


def decide(claim: Node, given: Sequence[Node], base: Node, thorough: bool) -> Verdict | None:
    """None if the claim is not linear."""
    try:
        return decide_statement(read_statement(claim, given, base), thorough)
    except NotLinear:
        return None


def decide_statement(statement: Statement, thorough: bool) -> Verdict:
    found: list[Contradiction | bool] = []
    searches = []
    for case in statement.cases:
        proof = quick_contradiction(case) or settle(case, _SMALL)
        if isinstance(proof, bool):
            searches.append(search := _Search(statement, case, len(found), proof))
            if refutation := search.quickly():
                return _refuted(refutation)
        found.append(proof)
    for search in searches[: _MOST_HARD_CASES * thorough]:
        outcome = search.thoroughly()
        if not isinstance(outcome, Contradiction | bool):
            return _refuted(outcome)
        found[search.index] = outcome
    proofs = tuple(proof for proof in found if isinstance(proof, Contradiction))
    if len(proofs) == len(found):
        return _proved(LinearCertificate(statement, proofs))
    if statement.unread:
        fault = statement.unread[0]
        return Verdict("unknown", _UNREAD(". ".join(filter(None, [fault.cause, fault.hint]))))
    return Verdict("unknown", _NOT_SHANNON if True in found else _TOO_LARGE)


class _Search:
    """For one case that the quick proofs have left open."""

    def __init__(self, statement: Statement, case: Case, index: int, is_settled: bool) -> None:
        from exactropy.proving.linear.refuting.candidates import Candidates

        self._statement, self._case, self.index = statement, case, index
        self._is_settled = is_settled
        self._candidates = Candidates(statement, case)

    def quickly(self) -> Refutation | None:
        return self._first_refutation(self._candidates.simple())

    def thoroughly(self) -> Contradiction | Refutation | bool:
        if not self._is_settled and len(complete_blocks(self._case)) > _SMALL:
            settled = settle(self._case, _LARGE)
            if isinstance(settled, Contradiction):
                return settled
            self._is_settled = settled
        return (
            contradiction_by_copying(self._case, _GLANCE)
            or self._first_refutation(self._candidates.further())
            or contradiction_by_copying(self._case, _SCRUTINY)
            or self._is_settled
        )

    def _first_refutation(self, witnesses: Iterable[Witness]) -> Refutation | None:
        from exactropy.proving.linear.refutation import Refutation

        for witness in () if self._statement.unread else witnesses:
            with suppress(InvalidProof):
                return Refutation(self._statement, witness)
        return None


def _refuted(refutation: Refutation) -> Verdict:
    return Verdict("refuted", _COUNTEREXAMPLE, (), refutation.derivation, counterexample=refutation)


def _proved(certificate: LinearCertificate) -> Verdict:
    proofs, used = certificate.proofs, certificate.used
    if proofs and not any(c.origin == DENIAL for proof in proofs for _, c in proof.constraints):
        return Verdict("unknown", _CONTRADICTORY, used)
    if any(proof.copies for proof in proofs):
        reason = _COPYING
    elif any(proof.inequalities for proof in proofs):
        reason = _SHANNON
    else:
        reason = _ASSUMPTIONS if used else _IDENTITY
    return Verdict("proved", reason, used, partial(written_proof, certificate), certificate)
