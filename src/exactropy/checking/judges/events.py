"""Probabilities and means as authors write them, in the spelling that the evaluator reads."""

from __future__ import annotations

from collections.abc import Sequence

from exactropy.checking.context.masses import Shape, shape_of
from exactropy.checking.context.symbols import (
    conditional_call,
    is_capital,
    is_index,
    measure_of,
    stem,
)
from exactropy.checking.judges.joints import label_tree
from exactropy.checking.judges.parameters import REALS
from exactropy.distributions.finite import Distribution
from exactropy.errors import InputError
from exactropy.evaluation.evaluator import Evaluator
from exactropy.evaluation.things import Array, RandomVariable
from exactropy.syntax.build import INFINITY, ONE, call, negate, relate, subtract
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import (
    Apply,
    Big,
    Cases,
    Integral,
    Items,
    Mul,
    Name,
    Node,
    Number,
    Relation,
    Subscript,
)

_P, _X, _I = map(Name, "pxi")


def evaluable(node: Node, evaluator: Evaluator) -> Node:
    match node := node.map(lambda child: evaluable(child, evaluator)):
        case Relation((variable, value), ("=",)):
            return _event(variable, value, evaluator)
        case Subscript(Apply(Name("stationary")) as law, Number(place)):
            return list(evaluator.distribution(law))[int(place)].tree() or node
        case Apply(_, (joint, Mul(marginals)), ("||",)) if measure_of(node) == "KL":
            return _information(joint, marginals) or node
        case Subscript(Apply(Name("norm"), (vector,)), Number("1")):
            lists = (n for n in vector.walk() if isinstance(evaluator.bindings.get(n), Array))
            entry = vector.substitute({name: Subscript(name, _I) for name in lists})
            return node if entry == vector else Big("sum", call("abs", entry), _I)
        case Subscript(base, Mul(indices) as index) if is_index(index):
            return Subscript(base, Items(indices, ""))
        case Integral(body, variable, domain, None) if domain == REALS:
            return Integral(body, variable, negate(INFINITY), INFINITY)
        case Apply(Name("xor"), (first, *others)):
            for other in others:
                are_bits = relate(call("max", first, other), "<=", ONE)
                first = Cases((call("abs", subtract(first, other)),), (are_bits,))
            return first
        case Apply(Subscript(Name("E"), script), (body,)):
            return _mean(script, body, evaluator) or node
        case Apply() if not measure_of(node):
            return _probability(node, evaluator)
    return node


def _information(joint: Node, marginals: Sequence[Node]) -> Node | None:
    """The divergence of a joint distribution from the product of its two marginals."""
    whole = shape_of(joint)
    if whole is None or whole != Shape(whole.variables) or len(whole.variables) != 2:
        return None
    is_product = list(map(shape_of, marginals)) == [Shape((name,)) for name in whole.variables]
    return Apply(Name("I"), whole.variables, (";",)) if is_product else None


def _mean(script: Node, body: Node, evaluator: Evaluator) -> Node | None:
    """`E_p[...]` and `E_{x~p}[...]` as sums."""
    point, law = (
        script.children()
        if isinstance(script, Relation) and len(script.signs) == 1
        else (_X, script)
    )
    law = law.head if isinstance(law, Apply) else law
    if isinstance(evaluator.bindings.get(law), RandomVariable):
        return call("E", body)
    if not isinstance(evaluator.bindings.get(law), Array | Distribution):
        return None
    outcome = Name(stem(point).lower())
    return Big(
        "sum",
        Mul((Apply(law, (outcome,)), body.substitute({Name(outcome.text.upper()): outcome}))),
        outcome,
    )


def _probability(node: Apply, evaluator: Evaluator) -> Node:
    thing = evaluator.bindings.get(node.head)
    match node.arguments:
        case (Subscript(_, index),) if isinstance(thing, Array | Distribution):
            return Subscript(node.head, index)
    shape = shape_of(node) if thing is None else None
    if shape is None or not all(map(evaluator.is_defined, (*shape.given, *shape.variables))):
        return node
    if shape.outcome is None:
        return node if isinstance(node.head, Name) else Apply(_P, node.arguments, node.separators)
    pairs = zip((*shape.given, *shape.variables), shape.outcome, strict=True)
    events = [_event(variable, value, evaluator) for variable, value in pairs]
    return conditional_call("P", events[len(shape.given) :], events[: len(shape.given)])


def _event(variable: Node, value: Node, evaluator: Evaluator) -> Node:
    """An outcome that the text never listed is taken for a misreading, not for probability 0."""
    thing = evaluator.bindings.get(variable)
    is_general = is_capital(value) or value == Name(stem(variable).lower())
    if isinstance(thing, RandomVariable) and not is_general:
        value = label_tree(value)
        if evaluator.outcome(value) not in thing.joint.alphabets[thing.place]:
            raise InputError(f"the text gives no outcome {to_text(value)} of {to_text(variable)}")
    return relate(variable, "=", value)
