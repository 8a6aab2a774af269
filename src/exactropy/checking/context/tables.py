"""The distributions that a table gives."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from exactropy.checking.context.amounts import are_probabilities, fraction_of, total_of
from exactropy.checking.context.facts import Definition, Fact, Masses, head_of
from exactropy.checking.context.masses import (
    Cells,
    Shape,
    is_label,
    listed_cells,
    shape_of,
    transposed,
)
from exactropy.checking.context.symbols import (
    is_capital,
    is_closed,
    is_mass_function,
    is_name,
    stem,
    variable_for,
)
from exactropy.checking.reading.document import Place, Side, Table
from exactropy.syntax.build import relate
from exactropy.syntax.tree import Apply, Div, Items, Name, Node, Number, Relation, Subscript, Text

Grid = Sequence[Sequence[Side]]

_MARGIN = re.compile(r"(?i)\W*(?:totals?|sum|marginal|Σ|\\sum|\\Sigma|合计|总计|总和|边缘.*)\W*")
_CORNER = re.compile(r"\W*([A-Za-z])\W*?(?:∖|\\backslash|\\setminus|\\|/)\W*([A-Za-z])\W*")
_CONDITIONAL = re.compile(r"(?i)conditional|transition|channel|条件|转移|信道")
_PROBABILITY = re.compile(r"(?i)prob|freq|概率|频率")
_COUNT = re.compile(r"(?i)count|次数|频数|人数|个数|数量")
_LENGTH = re.compile(r"(?i)length|码长|长度")
_CODEWORD = re.compile(r"(?i)code|码字|编码")
_LENGTHS = (Name("ℓ"), Name("l"))


def read_table(table: Table, introduction: str, recent: Sequence[Node]) -> list[Fact]:
    """The facts in a table, given the sentence before it and the variables `recent`ly named."""
    rows = [row for row in table.rows if any(cell.text for cell in row)]
    if len(rows) < 2 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        return []
    columns = list(zip(*rows, strict=True))
    return (
        _two_way(table.place, rows, introduction)
        or _listing(table.place, columns)
        or list(_one_way(table.place, columns, recent))
        or list(_one_way(table.place, rows, recent))
    )


def _two_way(place: Place, grid: Grid, introduction: str) -> list[Fact]:
    """One variable down the side and one along the top."""
    corner = grid[0][0]
    rows = [row for row in grid[1:] if not _is_margin(row[0])]
    kept = [j for j, cell in enumerate(grid[0]) if j and not _is_margin(cell)]
    hints = _corner_variables(corner)
    down, across = (
        _axis([row[0] for row in rows], hints[0]),
        _axis([grid[0][j] for j in kept], hints[1]),
    )
    if not (down and across) or down[0] == across[0]:
        return []
    cells: Cells = {}
    for row, x in zip(rows, down[1], strict=True):
        for j, y in zip(kept, across[1], strict=True):
            if (entry := row[j].tree) is None or isinstance(entry, Text | Relation):
                return []
            cells[x, y] = entry
    stated = shape_of(corner.tree) if corner.tree else None
    return [masses_of_grid(place, down[0], across[0], cells, stated, introduction)]


def masses_of_grid(
    place: Place, down: Node, across: Node, cells: Cells, stated: Shape | None, introduction: str
) -> Masses:
    """A joint or a conditional distribution: as the text says, or else as its sums show."""
    total = total_of(cells.values())
    by_rows, by_columns = _sums_to_one(cells), _sums_to_one(transposed(cells))
    if stated and stated.given:
        by_rows, by_columns = stated.given == (down,), stated.given == (across,)
    elif total is None:
        by_rows = not stated and bool(_CONDITIONAL.search(introduction))
        by_rows = by_rows and not re.search("joint|联合", introduction)
    if by_rows:
        return Masses(place, (across,), cells, (down,))
    if by_columns:
        return Masses(place, (down,), transposed(cells), (across,))
    return Masses(place, (down, across), _normalised(cells))


def _normalised(cells: Cells) -> Cells:
    """Counts as proportions."""
    if not all(isinstance(cell, Number) and cell.text.isdigit() for cell in cells.values()):
        return cells
    return {key: Div(count, Number(str(total_of(cells.values())))) for key, count in cells.items()}


def _sums_to_one(cells: Cells) -> bool:
    rows = defaultdict(list)
    for (first, _), cell in cells.items():
        rows[first].append(cell)
    return all(total_of(row) == 1 for row in rows.values())


def _is_margin(cell: Side) -> bool:
    return bool(_MARGIN.fullmatch(cell.text) or (cell.tree and shape_of(cell.tree)))


def _corner_variables(corner: Side) -> tuple[Node | None, Node | None]:
    if slash := _CORNER.fullmatch(corner.text):
        return Name(slash[1].upper()), Name(slash[2].upper())
    shape = shape_of(corner.tree) if corner.tree else None
    names = (*shape.given, *shape.variables) if shape else ()
    return (names[0], names[1]) if len(names) == 2 else (None, None)


def _axis(headers: Sequence[Side], hint: Node | None) -> tuple[Node, list[Node]] | None:
    """The variable that some headers give values of, and the values."""
    pairs = []
    for header in headers:
        match header.tree:
            case Relation((name, value), ("=",)) if is_name(name):
                pairs.append((variable_for(name), value))
            case Subscript(Name("x" | "y" | "z"), Number()) as value:
                pairs.append((variable_for(value), value))
            case _ if hint and header.text:
                pairs.append((hint, _label(header)))
            case _:
                return None
    names, values = {name for name, _ in pairs}, [value for _, value in pairs]
    return (
        (names.pop(), values) if len(names) == 1 and len(set(values)) == len(values) > 1 else None
    )


def _label(cell: Side) -> Node:
    return (
        cell.tree
        if cell.tree and (is_label(cell.tree) or is_closed(cell.tree))
        else Text(cell.text)
    )


def _listing(place: Place, columns: Grid) -> list[Fact]:
    """A column for each of several variables, and a row for each outcome or each observation."""
    heads = [column[0].tree for column in columns]
    named = [(h, c[1:]) for h, c in zip(heads, columns, strict=True) if h and _is_variable(h)]
    if len(named) < 2:
        return []
    keys = list(zip(*(map(_label, cells) for _, cells in named), strict=True))
    title, *last = columns[-1]
    if _is_probability(title) or _COUNT.search(title.text):
        cells = {key: cell.tree for key, cell in zip(keys, last, strict=True) if cell.tree}
        if len(cells) < len(keys):
            return []
    elif all(is_capital(head) for head, _ in named) and len(named) >= len(columns) - 1:
        cells = {key: Number(str(count)) for key, count in Counter(keys).items()}
    else:
        return []
    return [Masses(place, tuple(variable_for(head) for head, _ in named), _normalised(cells))]


def _is_variable(head: Node) -> bool:
    return is_capital(head) or (isinstance(head, Name) and head.text in "xyz")


def _is_probability(title: Side) -> bool:
    head = title.tree.head if isinstance(title.tree, Apply) else title.tree
    return bool((head and is_mass_function(head)) or _PROBABILITY.search(title.text))


def _one_way(place: Place, lines: Grid, recent: Sequence[Node]) -> Iterator[Fact]:
    """Outcomes in the first line, and in each other line a distribution, or lengths, on them."""
    (corner, *outcomes), *others = lines
    labels = list(map(_label, outcomes))
    if len(set(labels)) < len(labels) or len(labels) < 2:
        return
    variable = variable_for(corner.tree) if corner.tree and _is_variable(corner.tree) else None
    variable = variable or (recent[0] if len(recent) == 1 else None)
    seen: set[Node] = set()
    for title, *cells in others:
        values = _values(title, cells)
        for name in _names(title) if values else ():
            if name not in seen:
                pairs = (
                    relate(*pair) for pair in zip(labels, ":" * len(labels), values, strict=True)
                )
                yield Definition(place, name, Items(tuple(pairs), "{}"))
                if not seen and _is_probability(title) and are_probabilities(values):
                    shape = shape_of(title.tree) if title.tree else None
                    owner = variable or (shape.variables[0] if shape else Name("X"))
                    yield Masses(place, (owner,), listed_cells(values, labels))
                seen.add(name)


def _values(title: Side, cells: Sequence[Side]) -> list[Node]:
    words = [re.sub(r"\\[a-z]+|[\s{}`$]", "", cell.text) for cell in cells]
    if _CODEWORD.search(title.text) and not _LENGTH.search(title.text):
        return [Number(str(len(word))) for word in words] if all(map(str.isdigit, words)) else []
    trees = [
        cell.tree for cell in cells if cell.tree and not isinstance(cell.tree, Text | Relation)
    ]
    if len(trees) < len(cells):
        return []
    if _COUNT.search(title.text) and all(fraction_of(tree) is not None for tree in trees):
        return []
    return trees


def _names(title: Side) -> Sequence[Node]:
    """The names that formulas will use for a line of the table."""
    match title.tree:
        case Apply(Name("P" | "Pr"), (Relation(),)):
            return [Name("p")]
        case Apply(head, (argument,)) if is_name(head) and is_name(argument) and stem(head) != "H":
            return [head]
        case Subscript(Name() as head, Name("i" | "j" | "k" | "x")) | (Name() as head):
            return [head]
    if named := re.search(r"(?<![A-Za-z\\])([pqrPQ])(?![A-Za-z])", title.text):
        return [Name(named[1])]
    if _LENGTH.search(title.text) or _CODEWORD.search(title.text):
        return _LENGTHS
    return [Name("p")] if _PROBABILITY.search(title.text) else []


def names_a_distribution(table: Table) -> bool:
    """Whether some heading is a symbol such as `p(x)`, where it might only say "probability"."""
    cells = [*table.rows[0], *(row[0] for row in table.rows)]
    return any(cell.tree and is_mass_function(head_of(cell.tree)) for cell in cells)
