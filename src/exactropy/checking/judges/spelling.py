"""Standard quantities under the several names that authors give them."""

from __future__ import annotations

from dataclasses import replace

from exactropy.checking.context.expansion import derivative_at, substituted
from exactropy.checking.context.families import named_law
from exactropy.checking.context.setting import Setting
from exactropy.checking.context.symbols import (
    DECLARATIONS,
    bound_by,
    calls_a_solver,
    is_capital,
    is_elementary,
    is_index,
    is_mass_function,
    is_name,
    measure_of,
    stem,
    stems,
    variable_for,
)
from exactropy.evaluation.measures import BINARY_ENTROPY, CROSS_ENTROPY, ENTROPY, FUNCTIONS, Measure
from exactropy.syntax.build import ONE, TWO, call
from exactropy.syntax.parser import parse
from exactropy.syntax.tree import (
    Apply,
    Big,
    Integral,
    Items,
    Log,
    Name,
    Node,
    Power,
    Prime,
    Subscript,
)

_OUTCOMES = tuple(map(Name, "xyz"))
_P, _Q, _X, _T = map(Name, "pqxt")


def respelled(node: Node, setting: Setting) -> Node:
    """`node` with `I(X,Y)` as `I(X;Y)`, and `H` or `h` of one number as the binary entropy."""
    if not any(measure_of(part) or isinstance(part, Prime) for part in node.walk()):
        return node
    ranges = (fact.statement for fact in setting.hypotheses if is_elementary(fact.statement))
    numbers = _bare_names(node).union(*map(_bare_names, ranges))

    def is_amount(argument: Node) -> bool:
        named = setting.definitions.get(argument)
        if (
            stems(argument, "variable", "distribution")
            or calls_a_solver(argument)
            or isinstance(argument, Items)
            or (named and named.is_object)
        ):
            return False
        if argument == Subscript(Name("P"), Name("e")):
            return True
        names = [Name(name) for name in stems(argument)]
        return all(stem(name) in numbers or _is_usually_a_number(name) for name in names)

    def is_outcome(argument: Node) -> bool:
        """Some authors write their random variables in lower case."""
        is_free = argument not in setting.definitions and stem(argument) not in numbers
        return is_free and argument in _OUTCOMES and not any(map(is_entry, node.walk()))

    def is_entry(part: Node) -> bool:
        return isinstance(part, Subscript) and part.base in _OUTCOMES and is_index(part.index)

    def changed(part: Node) -> Node:
        match part := part.map(changed):
            case Apply(Name("I"), (_, _), (",",)) | Apply(Name("I"), (_, _, *_), (",", "|", *_)):
                return replace(part, separators=(";", *part.separators[1:]))
            case Apply(Name("𝒩"), (_, _), (",",)):
                return named_law(part) or part
            case Apply(Name("H" | "I"), arguments) if all(map(is_outcome, arguments)):
                return changed(replace(part, arguments=tuple(map(variable_for, arguments))))
            case Apply(Name("H" | "h"), (argument,)) if is_amount(argument):
                return call("Hb", argument)
            case Apply(_, (argument,)) if measure_of(part) in ("H_2", "Hb") and is_amount(argument):
                is_in_bits = isinstance(part.head, Subscript) and part.head.index == TWO
                return _binary_entropy(argument, TWO) if is_in_bits else call("Hb", argument)
            case Apply(Prime(head, order), (point,)) if measure_of(Apply(head, (point,))):
                variable = point if is_name(point) else _T
                function = changed(Apply(head, (variable,)))
                body = call("Hb", variable) if measure_of(function) == "H" else function
                return derivative_at(body, variable, order, point)
        return part

    return changed(node)


def _is_usually_a_number(name: Node) -> bool:
    is_vector = is_mass_function(name) or stem(name)[:1] in "xyzr" or stem(name) in ("varpi", "mu")
    return not (is_capital(name) or is_vector or not stem(name).isascii())


def _bare_names(node: Node) -> set[str]:
    """The letters that are used as numbers: outside every measure, or in arithmetic inside one."""
    if isinstance(node, Name):
        return {node.text} if not is_capital(node) else set()
    if isinstance(node, Subscript):
        return set()
    if isinstance(node, Big | Integral):
        return _bare_names(node.body) - set(map(stem, bound_by(node)))
    if not isinstance(node, Apply):
        return set().union(*map(_bare_names, node.children()))
    if measure_of(node) in ("KL", "JS", "TV") or stem(node.head) in ("E", *DECLARATIONS):
        return set()
    holds_objects = measure_of(node) not in ("", "Hb") or is_mass_function(node.head)
    parts = (a for a in node.arguments if not holds_objects or ONE in a.children())
    return set().union(*map(_bare_names, parts))


def _definition(measure: object, base: Node) -> Node:
    assert isinstance(measure, Measure)
    assert isinstance(measure.definition, str)

    def based(part: Node) -> Node:
        return Log(part.argument, base) if isinstance(part, Log) else part.map(based)

    return based(parse(measure.definition))


def _binary_entropy(argument: Node, base: Node) -> Node:
    return substituted(_definition(BINARY_ENTROPY, base), {Name("a"): argument})


def as_sums(node: Node, entry: Node | None, base: Node) -> Node:
    """`node` with each measure as its defining sum, whose terms are written the way `entry` is."""
    node = node.map(lambda child: as_sums(child, entry, base))
    name = measure_of(node)
    if not isinstance(node, Apply) or not name:
        return node
    if name == "Hb":
        return _binary_entropy(node.arguments[0], base)
    if entry is None or "|" in node.separators or not all(map(is_name, node.arguments)):
        return node
    laws = list(node.arguments)
    if name == "H" and len(laws) == 1 and is_capital(laws[0]):
        laws = [next(entry.children())]
    measures = {("H", 1): ENTROPY, ("H", 2): CROSS_ENTROPY, ("KL", 2): FUNCTIONS["KL"]}
    if (name, len(laws)) not in measures or any(map(is_capital, laws)):
        return node
    index = list(entry.children())[-1]
    index = index if isinstance(index, Name) else _X
    masses: dict[Node, Node] = {
        Apply(usual, (_X,)): Subscript(law, index)
        if isinstance(entry, Subscript)
        else Apply(law, (index,))
        for usual, law in zip((_P, _Q), laws, strict=False)
    }
    return _definition(measures[name, len(laws)], base).substitute({**masses, _X: index})


def as_entries(node: Node) -> Node:
    """`node` with `p(x_i)` as `p_i`; and with `p_i^*` as `p_i`, which it is at the optimum."""
    match node := node.map(as_entries):
        case Power(base, Name("*")):
            return base
        case Apply(Name() as head, (Subscript(Name("x"), index),)) if is_mass_function(head):
            return Subscript(head, index)
    return node
