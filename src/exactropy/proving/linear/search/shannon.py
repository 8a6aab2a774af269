"""Proofs from Shannon's inequalities alone."""

from __future__ import annotations

from exactropy.proving.linear.forms import as_information
from exactropy.proving.linear.problem import Case
from exactropy.proving.linear.search.pools import (
    complete_blocks,
    complete_pool,
    partial_pools,
    within,
)
from exactropy.proving.linear.search.program import Gap, Program
from exactropy.proving.linear.search.symmetry import symmetric_contradiction
from exactropy.proving.linear.verifier import Contradiction

# An averaged proof is long, so it is used only where the complete program would be slow.
_SYMMETRY_FROM_BLOCKS = 9
_MOST_SETS_TO_SHORTEN = 40


def quick_contradiction(case: Case) -> Contradiction | None:
    if proof := _at_sight(case):
        return proof
    programs = (Program(case, pool) for pool in partial_pools(case))
    proof = next(filter(None, (program.contradiction() for program in programs)), None)
    if proof or len(complete_blocks(case)) < _SYMMETRY_FROM_BLOCKS:
        return proof
    return symmetric_contradiction(case)


def settle(case: Case, most_blocks: int) -> Contradiction | Gap:
    """Try all of Shannon's inequalities, unless the case has too many variables."""
    if len(complete_blocks(case)) > most_blocks:
        return Gap.UNTRIED
    program = Program(case, complete_pool(case))
    if proof := program.contradiction():
        return shortened(case, proof)
    return program.settled()


def shortened(case: Case, proof: Contradiction) -> Contradiction:
    """Elemental steps are small: look again among all quantities on the same sets."""
    quantities = [quantity for _, quantity in proof.inequalities + proof.vanishing]
    sets = {key for quantity in quantities for key in quantity.form()}
    if len(sets) > _MOST_SETS_TO_SHORTEN:
        return proof
    again = Program(case, within(sets, every_entropy=True)).contradiction()
    return min(again or proof, proof, key=lambda p: len(p.inequalities) + len(p.vanishing))


def _at_sight(case: Case) -> Contradiction | None:
    """Identities and single basic inequalities, which are most claims, need no program."""
    for constraint in (c for c in case.constraints if c.sign == ">"):
        denial = ((1, constraint),)
        if not (form := constraint.form):
            return Contradiction(denial)
        if found := as_information(form):
            weight, quantity = found
            if weight < 0 and not quantity.shared & ~case.discrete:
                return Contradiction(denial, inequalities=((-weight, quantity),))
            if case.forcing(quantity) is not None:
                return Contradiction(denial, vanishing=((-weight, quantity),))
    return None
