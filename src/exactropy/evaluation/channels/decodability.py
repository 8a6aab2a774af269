"""`uniquely_decodable(code)`, with the dangling suffixes or a string that reads two ways."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from exactropy.evaluation.channels.arguments import one_of
from exactropy.evaluation.channels.codes import code_of
from exactropy.evaluation.channels.writing import listing, table
from exactropy.evaluation.evaluator import Evaluator
from exactropy.evaluation.things import Explained, Working
from exactropy.measures.codes.decodability import Decodability, decodability
from exactropy.syntax.derivation import Block, Phrase
from exactropy.syntax.tree import Apply, Node, Number, Text

YES, NO = "yes", "no"

_TEST = Phrase(
    "Where one word begins another, a suffix dangles. Each round of the test of Sardinas and "
    "Patterson matches the newest suffixes against the words, and keeps what dangles then.",
    "一个码字是另一个的前缀时，会留下悬挂后缀。Sardinas–Patterson 判别法的每一轮都把最新的后缀"
    "与码字比较，记下新的悬挂后缀。",
)
_HEADER = (Phrase("round", "轮次"), Phrase("new dangling suffixes", "新的悬挂后缀"))
_PREFIX_FREE = Phrase("No word begins another.", "任何码字都不是其他码字的前缀。")
_NONE_IS_A_WORD = Phrase(
    "No more arise, and none is a word.", "不再出现新的后缀，且它们都不是码字。"
)
_SHARED = Phrase("Two symbols share the word {0}.", "两个符号的码字同为{0}。")
_TWO_WAYS = Phrase(
    "The string {0} reads both as {1} and as {2}.", "串{0}既可读作{1}，也可读作{2}。"
)


def _argument(test: Decodability) -> Iterator[Block]:
    rounds, race = test
    if rounds:
        rows = ((Number(str(k)), _words(found, "{}")) for k, found in enumerate(rounds, 1))
        yield from (_TEST, table(_HEADER, rows))
    if race is None:
        yield _NONE_IS_A_WORD if rounds else _PREFIX_FREE
    elif race.ahead == race.behind:
        yield _SHARED(Text(race.ahead[0]))
    else:
        yield _TWO_WAYS(Text("".join(race.ahead)), _words(race.ahead), _words(race.behind))


def _words(words: Iterable[str], brackets: str = "()") -> Node:
    return listing(map(Text, words), brackets)


def uniquely_decodable(evaluator: Evaluator, node: Apply) -> Explained:
    code = code_of(evaluator, one_of(node, "code")[0])
    test = decodability(list(code.words.values()))
    return Explained(NO if test.ambiguity else YES, lambda: Working(before=list(_argument(test))))
