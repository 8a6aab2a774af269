"""Whether a sentence asserts a formula, or only assumes, demands or quotes it."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from exactropy.checking.prose.wording import Wording, pattern, words
from exactropy.syntax.tree import Relation


class Stance(Enum):
    CLAIMED = auto()
    #: Brought in by "where", "with" or "since": a known fact, or else a further assumption.
    CITED = auto()
    DEFINED = auto()
    #: By "let" or "suppose", until its scope ends.
    ASSUMED = auto()
    #: By "if" or "when", for its own clause.
    SUPPOSED = auto()
    REQUIRED = auto()
    #: One side of an equivalence, or the case of equality.
    CONDITION = auto()
    QUOTED = auto()


_CUES = {
    Stance.QUOTED: words(
        "not necessarily|need not|not imply|not mean|not have|not satisfy|not that|cannot|never|impossible"
        "|violates?|rather than|instead of|would mean|would imply|can have|can happen|possible that"
        "|possible to have|there exists?|counterexample|不一定|未必|不能|并不|并非|不满足|是否|而不是|可能有"
        "|(?<!若)存在"
    )
    + r"|there\s+are_(?=◆_(?:such|with|for)\b)|\bnot_(?=◆)",
    Stance.CONDITION: words(
        "if and only if|iff|only if|only when|exactly when|precisely when|just when|equivalent to"
        "|with equality|equality holds|equality if|equality when|equality requires"
        "|necessary and sufficient|attained at|attained when|achieved at|achieved when|achieved by"
        "|attained by|vanishes at|vanishes when|zero at|zero when|maximum at|minimum at|maximi[sz]ed at|minimi[sz]ed at|peaks at|unless|until|whether|当且仅当|仅当|等价于|充要条件|充分必要|取等|等号|只有|除非"
    ),
    Stance.REQUIRED: words(
        r"subject to|s\.t\.|such that|constraints?|constrained|restrictions?|satisfying"
        "|must satisfy|requires?|required|requirements?|requiring|demand|impose|imposing|we want"
        "|we need|need|needs|conditions?|约束|限制|[须需应要]满足|使得|要求|需要|条件是|条件为|希望"
    ),
    Stance.CLAIMED: words(
        "then|so|hence|thus|therefore|consequently|it follows|implies|imply|we have|we get"
        "|we obtain|we find|we see|we conclude|we know|we can|one has|one gets|one finds|gives|give"
        "|giving|yields?|yielding|leaves|leads to|becomes|reduces to|simplifies to|show that"
        "|shows that|prove that|verify that|note that|recall|which|can be|may be|comes to"
        "|则|那么|所以|因此|于是|从而|故|可得|可知|可以|得到|解得|得出|即得|推出|就有|便有|总有|此时|这时|证明"
        r"|(?<![具含设没所只共])有|(?<![使取])得"
    ),
    Stance.DEFINED: words(
        "define|defines|defined|defining|denote|denotes|denoted|we write|write|writing|put|call"
        "|introduce|定义|记作|记为|(?<![标忘])记|构造"
    ),
    Stance.ASSUMED: words(
        "let|suppose|assume|assumed|consider|take|fix|choose|pick|imagine|we set|we are given"
        "|you are given|we are told|start afresh|假设|假定|令(?=\\s*◆)|(?<!建)设|已知|给定|固定|考虑|改为|改成|换成"
        r"|(?<![选提获抽读可均都不])取(?!值|对数|得|到|决|平均|期望|负|最|极)"
    ),
    Stance.SUPPOSED: words(
        "if|when|whenever|provided|assuming|supposing|as long as|in the case|in case|setting"
        "|taking|choosing|letting|putting|substituting|plugging in|solve|solving|如果|假如|倘若|只要"
        "|(?<!般)若(?!干)|(?<![应相适恰])当(?![然前中作])|令(?!\\s*◆)"
    )
    + r"|(?:^|(?<=[,.:]))\s*set\b|\bat_(?=◆)",
    Stance.CITED: words(
        "satisfy|满足|where|with|for|given|since|because|using|under|here|其中|这里|因为|由于|利用|使用|根据|对于|代入"
    )
    + rf"|{words('from|by|as|由|对')}_(?=◆)",
}
_NAMED = "|".join(f"(?P<{stance.name}>{cue})" for stance, cue in _CUES.items())
_VERB = words("is|are|equals?|has|have|reads|holds|we|是|为|等于")
_CUE = pattern(rf"{_NAMED} | (?P<when>(?<=[◆立布等同定])_(?:时|的情况下|的条件下)) | (?P<comma>[,，:：])"
               rf"| (?P<verb>{_VERB} | (?<=◆)(?!_(?:,|，|、|and|or|和|与|且)?_◆))")  # fmt: skip
_THEN = pattern(words(r"then|we \w+|show that|prove that|则|那么|有|得|可得|可知|证明"))
_GOES_ON = pattern(r"_(?:and\b|or\b|且|并且|而且|以及|或)")
_NEXT_CLAUSE = pattern(
    r"[;；] | [,，]_(?:but|whereas|while|yet|但是?|然而)(?![a-z])"
    r"| [,，]_(?:and_|而)?(?=if\b(?!\s+and)|when\b|若|如果|当(?!且))(?=.*◆.*(?:[,，]|then|则).*◆)"
    r"| [,，](?=_◆_时)"
)
_DENIED = pattern(
    words(
        "tempting|tempted|mistake|mistaken|mistakenly|wrongly|false|incorrect|incorrectly|erroneous"
        "|erroneously|fallacy|misconception|not true|untrue|not hold|n't hold|fails? in general"
        r"|fails?(?!\s*\w)|is wrong|are wrong|be wrong|wrong to|not the case|not always|not follow"
        "|not valid|invalid|might think|might expect|might guess|might hope|may think|would expect"
        "|naive|naively|conjectured?|claims that|claimed that|a student|students often|often write|often written|people often|beginners|some students|many students"
        "|disprove|true or false|contradiction|contradicts?|absurd|typo|misprint"
        "|错误(?!率|概率|的分布|的模型)|错的|不对的|不正确|不成立|误以为|误认为|误写|误区|误解|矛盾|是否成立"
        "|是否有|有人认为|想当然"
    )
    + r"|[?？]\s*$"
)
_DENIES_THE_LAST = pattern(
    r"""^\W*(?: no\W*$ | no[,.!] | wrong | false | not\s+(?:so|quite|in\s+general)
    | (?:but\s+|however,?\s+|unfortunately,?\s+|alas,?\s+)?(?:this|that|it)(?:\s+\w+){0,2}?
      (?:\s+(?:is|was)\s+(?:\w+\s+)?(?:false|wrong|incorrect|not\s+(?:true|correct|right|so))
        |\s+(?:needs|requires|only\s+holds|holds\s+only|is\s+only|fails|does\s+not\s+hold|is\s+not\W*$|is\s+a\s+mistake))
    | (?:但是?|然而)?\W*(?:这|此|该|上式|上述).{0,8}?(?:错|不对|不成立|不正确) | 错 | 不对 )"""
)
_EQUIVALENCE = pattern(
    words("if and only if|iff|exactly when|precisely when|equivalent to|only if|only when")
    + "|当且仅当|等价于|充要条件|充分必要"
)
_EQUALITY = pattern(words("equality|equal|tight|等号|取等|相等"))
_UNIVERSAL = pattern(
    words(
        "any|every|all|arbitrary|always|in general|generally|whatever|whether or not|regardless"
        "|identity|任意|任何|一切|所有|总有|总是|恒|一般|无论|不论"
    )
)
_GENERAL = pattern(
    words(
        "always|in general|any two|any distributions?|all distributions|every distribution|总有|总是|恒有|恒成立|一般地|一般而言"
    )
)
_SOLVING = pattern(
    words(r"solv\w+|solution|gives|yields|so|hence|thus|解得|解出|求解|得|所以|因此|故|即")
)


@dataclass(frozen=True)
class Clause:
    """A stretch of a sentence that has its own conditions. `turns` are where the stance changes."""

    wording: Wording
    start: int
    end: int
    turns: tuple[tuple[int, Stance], ...]
    is_denied: bool

    @property
    def text(self) -> str:
        return self.wording.text[self.start : self.end]

    def stance_at(self, position: int) -> Stance:
        if self.is_denied:
            return Stance.QUOTED
        return self.turns[bisect_right(self.turns, position, key=lambda turn: turn[0]) - 1][1]

    def stretches(self, *stances: Stance) -> list[tuple[int, int]]:
        ends = [position for position, _ in self.turns[1:]] + [self.end]
        return [(a, b) for (a, found), b in zip(self.turns, ends, strict=True) if found in stances]

    def find(self, wanted: re.Pattern[str]) -> list[re.Match[str]]:
        return list(wanted.finditer(self.wording.text, self.start, self.end))

    @property
    def is_conditional(self) -> bool:
        return bool(self.stretches(Stance.SUPPOSED))

    @property
    def is_universal(self) -> bool:
        return bool(self.find(_UNIVERSAL))

    @property
    def is_general(self) -> bool:
        """Whether it says outright that it is not about the example in hand."""
        return bool(self.find(_GENERAL))

    @property
    def is_solving(self) -> bool:
        return bool(self.find(_SOLVING))


def clauses(wording: Wording, following: str = "") -> list[Clause]:
    """The clauses of a sentence. The sentence `following` it may take back what it says."""
    cuts = [0, *(match.end() for match in _NEXT_CLAUSE.finditer(wording.text)), len(wording.text)]
    found = []
    for start, end in pairwise(cuts):
        text = wording.text[start:end]
        # "..., but that is false" takes back the clause before it.
        rest = re.sub(r"^\W+", "", wording.text[end:])
        is_taken_back = rest[:1] != "◆" and "◆" not in rest and bool(_DENIED.search(rest))
        is_denied = (
            _DENIED.search(text) or is_taken_back or _DENIES_THE_LAST.match(rest or following)
        )
        found.append(Clause(wording, start, end, _turns(wording, start, end), bool(is_denied)))
    return found


def _turns(wording: Wording, start: int, end: int) -> tuple[tuple[int, Stance], ...]:
    text = wording.text
    cues = list(_CUE.finditer(text, start, end))
    turns, standing, phrase = [(start, Stance.CLAIMED)], Stance.CLAIMED, start
    for i, cue in enumerate(cues):
        kind, stance = str(cue.lastgroup), turns[-1][1]
        if kind == "when":
            turns = [turn for turn in turns if turn[0] < phrase] + [(phrase, _condition(standing))]
            stance = standing = Stance.CLAIMED
        elif kind == "comma":
            phrase = cue.end()
            if not _carries_over(text, cue, standing, cues[i + 1 : i + 40]):
                stance = standing = Stance.CLAIMED
            elif stance == Stance.CITED and not _is_between_relations(wording, cue):
                stance = standing
        elif kind == "verb":
            is_over = cue[0] or _ends_with_relation(wording, cue.start())
            stance = standing if stance == Stance.CITED and is_over else stance
        elif Stance[kind] == Stance.CITED:
            stance = Stance.CITED if standing in (Stance.CLAIMED, Stance.DEFINED) else standing
        else:
            stance = standing = _condition(standing, Stance[kind])
        if stance != turns[-1][1]:
            turns.append((cue.end(), stance))
    return _with_first_side(wording, turns, start, end)


def _condition(standing: Stance, new: Stance = Stance.SUPPOSED) -> Stance:
    """The "if" of "with equality if" opens no hypothesis, nor its "requires" a constraint."""
    is_within = standing == Stance.CONDITION and new in (Stance.SUPPOSED, Stance.REQUIRED)
    return standing if is_within else new


def _is_between_relations(wording: Wording, comma: re.Match[str]) -> bool:
    """Whether a comma only divides two conditions that are set in the line."""
    following = wording.between(comma.end(), comma.end() + 6)[:1]
    is_inline = all(mark.formula and not mark.formula.displayed for mark in following)
    return comma[0] in ",，" and is_inline and _ends_with_relation(wording, comma.start())


def _ends_with_relation(wording: Wording, position: int) -> bool:
    return any(
        isinstance(tree, Relation)
        for mark in wording.between(position - 1, position)
        for tree in mark.trees
    )


def _carries_over(
    text: str, comma: re.Match[str], standing: Stance, later: list[re.Match[str]]
) -> bool:
    """Whether what follows a comma is still under the last "let", "if" or "subject to"."""
    if comma[0] in ":：" or _GOES_ON.match(text, comma.end()):
        return True
    turn = next((cue for cue in later if cue.lastgroup not in ("comma", "verb", "CITED")), None)
    if turn and _THEN.fullmatch(turn[0]) and standing in (Stance.ASSUMED, Stance.SUPPOSED):
        return True
    is_list = text[: comma.start()].rstrip()[-1:] == text[comma.end() :].lstrip()[:1] == "◆"
    return is_list and standing != Stance.SUPPOSED


def _with_first_side(
    wording: Wording, turns: list[tuple[int, Stance]], start: int, end: int
) -> tuple[tuple[int, Stance], ...]:
    """In "A if and only if B", A is not asserted either; in "A, with equality iff B" it is."""
    equivalence = _EQUIVALENCE.search(wording.text, start, end)
    if not equivalence or _EQUALITY.search(wording.text):
        return tuple(turns)
    marks = wording.between(start, equivalence.start())
    first = next((m for m in reversed(marks) if m.formula and any(m.formula.links())), None)
    if first is None:
        return (
            *(turn for turn in turns if turn[0] < equivalence.end()),
            (equivalence.end(), Stance.CONDITION),
        )
    earlier = (turn for turn in turns if turn[0] < first.position)
    later = (turn for turn in turns if turn[0] > equivalence.start())
    return (*earlier, (first.position, Stance.CONDITION), *later)
