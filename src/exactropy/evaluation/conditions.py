"""Conditions that depend on symbols, and formulas that go by cases on them."""

from __future__ import annotations

import sympy
from sympy.logic.boolalg import Boolean

from exactropy.errors import InputError
from exactropy.evaluation.evaluator import Evaluator
from exactropy.exact.arithmetic import COMPARISONS
from exactropy.exact.assumptions import set_of
from exactropy.exact.conditions import compared, piecewise
from exactropy.exact.functions import floor
from exactropy.exact.value import Value
from exactropy.syntax import tree
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Node


def by_cases(evaluator: Evaluator, node: tree.Cases) -> Value:
    tests = [condition(evaluator, test) for test in node.conditions]
    pairs = zip(node.values, tests, strict=True)
    return piecewise([(evaluator.value(v), test) for v, test in pairs if test is not sympy.false])


def condition(evaluator: Evaluator, node: Node) -> Boolean:
    match node:
        case tree.Name("otherwise"):
            return sympy.true
        case tree.Relation(parts, ("and", *_)) | tree.Items(parts, ""):
            return sympy.And(*(condition(evaluator, part) for part in parts))
        case tree.Relation(parts, ("or", *_)):
            return sympy.Or(*(condition(evaluator, part) for part in parts))
        case tree.Relation():
            return sympy.And(*(_link(evaluator, *link) for link in node.links()))
    raise InputError(f"{to_text(node)} is not a condition", node.span, "Write one like x <= 2.")


def _link(evaluator: Evaluator, left: Node, sign: str, right: Node) -> Boolean:
    if sign in COMPARISONS:
        return compared(evaluator.value(left), sign, evaluator.value(right))
    if sign not in ("in", "notin"):
        raise InputError(f"the sign {sign} does not compare numbers", left.span)
    x = evaluator.value(left)
    if isinstance(right, tree.Items) and right.brackets == "{}":
        inside = sympy.Or(*(compared(x, "=", evaluator.value(item)) for item in right.items))
    else:
        low, high, brackets, is_integers = set_of(right)
        inside = sympy.And(
            compared(x, ">=" if brackets[0] == "[" else ">", evaluator.value(low)),
            compared(x, "<=" if brackets[1] == "]" else "<", evaluator.value(high)),
            compared(x, "=", floor(x)) if is_integers else sympy.true,
        )
    return inside if sign == "in" else sympy.Not(inside)
