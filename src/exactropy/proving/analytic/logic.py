"""Claims made of several comparisons, taken apart."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from exactropy.syntax.build import relate
from exactropy.syntax.tree import Items, Node, Relation

_SIGNS = frozenset({"=", "!=", "<", "<=", ">", ">="})


class Question(NamedTuple):
    claim: Node
    given: tuple[Node, ...]
    base: Node

    @property
    def link(self) -> Relation | None:
        """The claim, if it is a single comparison."""
        claim = self.claim
        is_link = isinstance(claim, Relation) and len(claim.signs) == 1 and claim.signs[0] in _SIGNS
        return claim if is_link and isinstance(claim, Relation) else None

    def about(self, claim: Node, *assumed: Node) -> Question:
        return Question(claim, (*self.given, *assumed), self.base)


def conjuncts(question: Question) -> list[Question]:
    """Questions that are all true exactly if this one is; none if it cannot be taken apart."""
    match question.claim:
        case Relation(parts, ("and", *_)) | Items(parts, ""):
            return [question.about(part) for part in parts]
        case Relation(_, signs) as chain if set(signs) <= {"=>", "<=>"}:
            forward = [question.about(b, a) for a, _, b in chain.links()]
            return forward + [question.about(a, b) for a, sign, b in chain.links() if sign == "<=>"]
        case Relation((x, Items((low, high), "()" | "[]" | "[)" | "(]" as ends)), ("in",)):
            above, below = ("<" if end in "()" else "<=" for end in ends)
            return [question.about(relate(low, above, x)), question.about(relate(x, below, high))]
        case Relation(_, (_, _, *_) as signs) as chain if set(signs) <= _SIGNS:
            return [question.about(relate(*link)) for link in chain.links()]
    return []


def equality_cases(question: Question) -> Iterator[list[Question]]:
    """A strict claim follows from the weak one, if equality would make `a = b` against `a != b`."""
    if question.link is None:
        return
    ((left, sign, right),) = question.link.links()
    for assumption in question.given if sign in ("<", ">") else ():
        if isinstance(assumption, Relation) and assumption.signs == ("!=",):
            rest = question._replace(given=tuple(g for g in question.given if g is not assumption))
            same = Relation(assumption.operands, ("=",))
            yield [
                rest.about(relate(left, f"{sign}=", right)),
                rest.about(same, relate(left, "=", right)),
            ]
