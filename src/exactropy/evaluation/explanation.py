"""The derivation of an evaluated formula: what was given, each call's working, the result."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from exactropy.distributions.finite import Distribution
from exactropy.distributions.joint import Joint, variable_tree
from exactropy.evaluation.evaluator import Evaluator
from exactropy.evaluation.expansion import MOST_TERMS, SUBSTITUTION, with_base
from exactropy.evaluation.things import Array, Function, RandomVariable, Thing, tree_of_thing
from exactropy.exact.value import Value
from exactropy.syntax import tree
from exactropy.syntax.build import relate
from exactropy.syntax.derivation import Block, Chain, Derivation, Phrase, Step
from exactropy.syntax.tree import Node

# A closed form of more nodes than this is left to `exact`, not displayed.
_LARGEST_DISPLAYED = 400

_LET = Phrase("Let {0}.", "设{0}。")
_HAS_LAW = Phrase("Let {0} be this distribution.", "设{0}为如下分布。")
_HAS_JOINT_LAW = Phrase("Let {0} have this joint distribution.", "设{0}的联合分布如下。")
_IS_LONG = Phrase("Here {0} has {1} entries.", "其中{0}有 {1} 个分量。")
_UNITS = {
    "bits": Phrase("Information is measured in bits.", "信息量以比特为单位。"),
    "nats": Phrase("Information is measured in nats.", "信息量以纳特为单位。"),
}
_BASE = Phrase("Logarithms are to base {0}.", "对数以{0}为底。")
_COLLECT = Phrase("collect", "合并")


def derivation(evaluator: Evaluator, node: Node, thing: Thing, digits: int) -> Derivation:
    blocks = setup(evaluator, node)
    if node not in evaluator.explained:
        return Derivation((*blocks, *_compound(evaluator, node, thing, digits)))
    working = evaluator.explained[node].working()
    steps = [*working.steps, *_result(evaluator, node, thing, digits, _COLLECT)]
    return Derivation((*blocks, *working.before, _chain(node, steps), *working.notes))


def summary(evaluator: Evaluator, node: Node, thing: Thing, digits: int) -> Derivation:
    """The result alone, and the reason if it is infinite."""
    notes = [
        note
        for call in evaluator.explained.values()
        if isinstance(call.thing, Value) and not call.thing.is_finite
        for note in call.working().notes
    ]
    return Derivation((_chain(node, _result(evaluator, node, thing, digits)), *notes))


def workings(evaluator: Evaluator) -> Iterator[Block]:
    """A chain for each call that can show its working, innermost first."""
    for call, explained in evaluator.explained.items():
        working = explained.working()
        closed = _closed_form(explained.thing)
        steps = [*working.steps, *([Step("=", closed, _COLLECT)] if closed else [])]
        yield from (*working.before, *[_chain(call, steps)] * bool(steps), *working.notes)


def _compound(evaluator: Evaluator, node: Node, thing: Thing, digits: int) -> Iterator[Block]:
    yield from workings(evaluator)
    values = {
        call: _closed_form(found.thing) or call for call, found in evaluator.explained.items()
    }
    steps = [Step("=", with_base(node.substitute(values), evaluator), SUBSTITUTION)] * bool(values)
    yield _chain(node, steps + _result(evaluator, node, thing, digits, _COLLECT))


def _chain(start: Node, steps: list[Step]) -> Chain:
    """A chain without the steps that change nothing; a unit moves to the step that stays."""
    kept: list[Step] = []
    for step in steps:
        previous = kept[-1].tree if kept else start
        if kept and isinstance(step.tree, tree.Quantity) and step.tree.value == previous:
            kept[-1] = replace(kept[-1], tree=step.tree)
        elif step.tree != previous:
            kept.append(step)
    return Chain(start, tuple(kept))


def _closed_form(thing: Thing) -> Node | None:
    if not isinstance(thing, Value):
        return tree_of_thing(thing)
    return thing.tree() if thing.form.size <= _LARGEST_DISPLAYED else None


def _result(
    evaluator: Evaluator, node: Node, thing: Thing, digits: int, reason: Phrase | None = None
) -> list[Step]:
    closed = _closed_form(thing)
    steps = [Step("=", closed, reason)] if closed else []
    if not isinstance(thing, Value) or not thing.is_finite:
        return steps
    if not thing.is_symbolic:
        steps.append(decimal_step(thing, digits))
    unit = unit_of(evaluator, node)
    if unit and steps:
        steps[-1] = replace(steps[-1], tree=tree.Quantity(steps[-1].tree, unit))
    return steps


def decimal_step(value: Value, digits: int) -> Step:
    """`≈ 1.60`, or `= 1.5` where the decimal is exact."""
    text = value.digits(digits)
    is_decidable = value.form.is_decidable or value.form.size <= _LARGEST_DISPLAYED
    if "e" in text or not (is_decidable and _is_exactly(value, text)):
        return Step("≈", value.decimal_tree(digits))
    short = tree.Number((text.rstrip("0").rstrip(".") if "." in text else text).lstrip("-"))
    return Step("=", tree.Neg(short) if text.startswith("-") else short)


def _is_exactly(value: Value, decimal: str) -> bool:
    return (value.form.is_closed and value.compare(decimal) == 0) or decimal == "0"


def unit_of(evaluator: Evaluator, node: Node) -> str | None:
    """The unit, if `node` is a linear combination of amounts of information."""

    def is_plain(part: Node) -> bool:
        return not any(isinstance(p, tree.Log | tree.Apply | tree.Big) for p in part.walk())

    def is_information(part: Node) -> bool:
        match part:
            case tree.Apply() if part in evaluator.explained:
                return evaluator.explained[part].is_information
            case tree.Neg(operand):
                return is_information(operand)
            case tree.Div(top, bottom):
                return is_information(top) and is_plain(bottom)
            case tree.Add(parts) | tree.Mul(parts) | tree.Apply(tree.Name("max" | "min"), parts):
                rest = [p for p in parts if not is_plain(p)]
                is_linear = len(rest) == 1 or not isinstance(part, tree.Mul)
                return bool(rest) and is_linear and all(map(is_information, rest))
        return isinstance(part, tree.Quantity)

    return evaluator.base.unit if is_information(node) else None


def setup(evaluator: Evaluator, node: Node) -> list[Block]:
    """What the names of `node` stand for, and the unit, so that the rest can be read alone."""
    used = _names_used(evaluator, node)
    blocks: list[Block] = []
    joints: set[int] = set()
    for name, thing in evaluator.bindings.items():
        if name in used and not isinstance(thing, RandomVariable):
            blocks += _given(name, thing)
        elif name in used and id(thing.joint) not in joints:
            joints.add(id(thing.joint))
            names = tree.Items(tuple(map(variable_tree, thing.joint.variables)), "")
            blocks += [_HAS_JOINT_LAW(names), thing.joint.table()]
    has_logs = any(isinstance(part, tree.Log) and not part.base for part in node.walk())
    if has_logs or any(call.is_information for call in evaluator.explained.values()):
        base = evaluator.base
        blocks.append(
            _BASE(base.tree()) if has_logs else _UNITS.get(str(base.unit), _BASE(base.tree()))
        )
    return blocks


def _names_used(evaluator: Evaluator, node: Node) -> set[Node]:
    used: set[Node] = set()
    pending = [node]
    while pending:
        for part in pending.pop().walk():
            if part not in used and evaluator.is_defined(part):
                used.add(part)
                thing = evaluator.bindings[part]
                pending += [thing.body] if isinstance(thing, Function) else []
    return used


def _given(name: Node, thing: Thing) -> list[Block]:
    if isinstance(thing, Function):
        signs = (",",) * (len(thing.parameters) - 1)
        head = tree.Apply(name, thing.parameters, signs) if thing.parameters else name
        return [_LET(relate(head, "=", thing.body))]
    if isinstance(thing, Array | Distribution) and len(thing) > MOST_TERMS:
        return [_IS_LONG(name, f"{len(thing):,}")]
    if isinstance(thing, Joint):
        return [_HAS_LAW(name), thing.table(name)]
    meaning = tree_of_thing(thing)
    return [] if meaning == name else [_LET(relate(name, "=", meaning))]
