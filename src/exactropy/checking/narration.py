"""Taking in what the prose of a clause tells, before any of its formulas is judged."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exactropy.checking.context.facts import Doubt, Fact, Hypothesis, Optimum, Values
from exactropy.checking.context.families import members_of
from exactropy.checking.context.scope import Scope
from exactropy.checking.context.symbols import is_dependence, is_number, stems
from exactropy.checking.prose.doubts import releases, unread
from exactropy.checking.prose.hypotheses import hypotheses
from exactropy.checking.prose.laws import laws
from exactropy.checking.prose.stances import Clause, Stance
from exactropy.checking.prose.wording import pattern, words
from exactropy.syntax.build import ONE
from exactropy.syntax.tree import Name, Node, Number, Range, Relation

_MAXIMUM_ENTROPY = pattern(
    words(
        r"maximum.entropy|max(?:imal)?.?ent|maximi[sz]\w+ entropy|maximi[sz]\w+ \w+ entropy|largest entropy|greatest entropy"
        "|most entropy|entropy is maximi[sz]ed|entropy.maximi[sz]ing|最大熵|熵最大|最大化熵"
    )
)
_LIST = pattern("(?P<these>LIST)")
_DIE = pattern(words("die|dice|骰子"))
_NAMES_A_HYPOTHESIS = pattern(r"independen|markov|processing|独立|马尔|马氏|数据处理")


def narrate(clause: Clause, scope: Scope, recent: Sequence[Node]) -> None:
    """File the hypotheses, laws and doubts of a clause. "They" are the `recent` variables."""
    place = clause.wording.place
    for names, standing in releases(clause):
        scope.forget(names, standing)
    if clause.is_denied:
        return
    understood = [
        (mark.position, mark.position + 1)
        for mark in clause.wording.marks
        if any(map(_is_statement, mark.trees))
    ]
    told: list[tuple[Fact, int, int]] = [
        (Hypothesis(place, s), a, b) for s, a, b in hypotheses(clause, recent)
    ]
    for fact, start, end in (*told, *laws(clause)):
        understood.append((start, end))
        stance = clause.stance_at(start + 1)
        if stance != Stance.CONDITION:
            is_local = (
                isinstance(fact, Hypothesis) and clause.is_conditional and stance != Stance.ASSUMED
            )
            scope.add(fact, is_local=is_local)
    for fact in _problems(clause):
        scope.add(fact)
    for topic, quote, position, names in unread(clause, understood):
        stance = clause.stance_at(position)
        is_known = (
            topic == "dependence"
            and _NAMES_A_HYPOTHESIS.search(quote)
            and _has_dependence(clause, scope, recent)
        )
        if (
            not (is_known and stance not in (Stance.SUPPOSED, Stance.ASSUMED))
            and stance != Stance.CONDITION
        ):
            scope.add(Doubt(place, topic, quote, names), is_local=stance == Stance.SUPPOSED)


def _is_statement(tree: Node) -> bool:
    return isinstance(tree, Relation)


def _has_dependence(clause: Clause, scope: Scope, recent: Sequence[Node]) -> bool:
    """Whether a word such as "independence" can refer to a hypothesis that was read."""
    trees = [tree for mark in clause.wording.marks for tree in mark.trees]
    names = frozenset().union(*map(stems, (*trees, *recent))) | {
        name.text for name in recent if isinstance(name, Name)
    }
    return any(
        map(is_dependence, (*trees, *(fact.statement for fact in scope.setting(names).hypotheses)))
    )


def _problems(clause: Clause) -> Iterator[Fact]:
    """A call for the most entropy, and any list of numbers that may be its outcomes."""
    wording = clause.wording
    if clause.find(_MAXIMUM_ENTROPY):
        yield Optimum(wording.place, (Name("p"),))
    if clause.find(_DIE):
        yield Values(wording.place, tuple(members_of(Range(ONE, Number("6")))))
    for match in clause.find(_LIST):
        trees = wording.trees(match, "these")
        last = (
            list(trees[0].children())[-1]
            if len(trees) == 1 and isinstance(trees[0], Relation)
            else None
        )
        members = members_of(last or trees[0]) if len(trees) == 1 else trees
        if len(members) > 2 and all(map(is_number, members)) and len(set(members)) == len(members):
            yield Values(wording.place, tuple(members))
