"""Which indices run over the same alphabet, and what is known of its size."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from exactropy.proving.sums.terms import Entry, Index, Size, Unreadable
from exactropy.syntax.build import ONE, subtract
from exactropy.syntax.tree import Add, Neg, Node, Number


class Extent(NamedTuple):
    """The whole numbers from `first`, which is 0 or 1, to `last`; or any set of `last` things."""

    first: int | None
    last: Node

    @property
    def size(self) -> Node:
        """A number, or the symbol that is the size, or one less than the size."""
        match self.first, self.last:
            case 0, Number(text) if text.isdigit():
                return Number(str(int(text) + 1))
            case 0, Add((Entry(_, ()) as symbol, Neg(Number("1")))):
                return symbol
            case 0, Entry(_, ()):
                return Add((self.last, ONE))
            case 1 | None, Entry(_, ()):
                return self.last
            case 1 | None, Number(text) if text.isdigit() and int(text):
                return self.last
        raise Unreadable("a sum runs over part of an alphabet")


@dataclass(frozen=True)
class Alphabet:
    extent: Extent | None = None
    is_continuous: bool = False

    @property
    def fixed_size(self) -> int | None:
        size = self.extent.size if self.extent else None
        return int(size.text) if isinstance(size, Number) else None


class Alphabets:
    """Classes of keys that name one alphabet: variables, indices and places in families."""

    def __init__(self) -> None:
        self._parents: dict[str, str] = {}
        self._extents: list[tuple[str, Extent]] = []
        self._continuous: list[tuple[str, bool]] = []

    def root(self, key: str) -> str:
        while self._parents.setdefault(key, key) != key:
            key = self._parents[key]
        return key

    def join(self, first: str, second: str) -> None:
        """Variables sort first, and so give their class its name."""
        roots = sorted(map(self.root, (first, second)), key=lambda key: (not key[0].isupper(), key))
        self._parents[roots[1]] = roots[0]

    def limit(self, key: str, extent: Extent) -> None:
        self.join(key, f"size {extent.size!r}")
        self._extents.append((key, extent))

    def mark(self, key: str, is_continuous: bool) -> None:
        self._continuous.append((key, is_continuous))

    def described(self) -> dict[str, Alphabet]:
        found = dict.fromkeys(sorted(set(map(self.root, self._parents))), Alphabet())
        for key, extent in sorted(self._extents, key=lambda item: item[1].first is not None):
            known = found[self.root(key)].extent
            if known and (known.size != extent.size or known.first not in (None, extent.first)):
                raise Unreadable("one family is summed over two different ranges")
            found[self.root(key)] = Alphabet(extent)
        continuous = {self.root(key) for key, flag in self._continuous if flag}
        if any(self.root(key) in continuous for key, flag in self._continuous if not flag):
            raise Unreadable("one variable is both summed and integrated")
        return found | dict.fromkeys(continuous, Alphabet(is_continuous=True))

    def resolver(self) -> Resolver:
        return Resolver(self, self.described())


class Resolver:
    """Names each alphabet once, and writes `n` as the size that it is."""

    def __init__(self, classes: Alphabets, alphabets: dict[str, Alphabet]) -> None:
        self.classes, self.alphabets = classes, alphabets
        self.sizes: dict[Node, Node] = {}
        for name, alphabet in alphabets.items():
            size = alphabet.extent.size if alphabet.extent else None
            symbol = size.terms[0] if isinstance(size, Add) else size
            if symbol in self.sizes:
                raise Unreadable("two sums end at the same number but start at different ones")
            if isinstance(symbol, Entry):
                self.sizes[symbol] = Size(name) if symbol == size else subtract(Size(name), ONE)

    def __call__(self, term: Node) -> Node:
        if isinstance(term, Index | Size):
            return replace(term, alphabet=self.classes.root(term.alphabet))
        if isinstance(term, Entry) and not term.indices:
            return self.sizes.get(term, term)
        return term.map(self)
