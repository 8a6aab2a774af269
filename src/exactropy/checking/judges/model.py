"""The particular case that a text describes, bound in the evaluator."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from exactropy.checking.context.expansion import is_family
from exactropy.checking.context.facts import Definition, Fact, NamedLaw
from exactropy.checking.context.masses import entries, rows_of, shape_of
from exactropy.checking.context.symbols import (
    bound_by,
    is_capital,
    is_elementary,
    is_index,
    is_mass_function,
    is_name,
    measure_of,
    stem,
    stems,
)
from exactropy.checking.judges.joints import joints, label_tree
from exactropy.checking.judges.question import Question
from exactropy.checking.judges.ranges import natural_range
from exactropy.errors import ExactropyError, InputError
from exactropy.evaluation.bindings import bind_joint, let
from exactropy.evaluation.evaluator import Evaluator
from exactropy.evaluation.summation import terms
from exactropy.evaluation.things import Array, RandomVariable, Thing
from exactropy.exact.arithmetic import CONSTANTS, Arithmetic
from exactropy.exact.base import Base
from exactropy.exact.value import Value
from exactropy.syntax.build import call, relate
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import (
    Apply,
    Big,
    Items,
    Name,
    Node,
    Number,
    Prime,
    Relation,
    Subscript,
)

_P, _I, _REALS = Name("p"), Name("i"), Name("ℝ")


class Model:
    """Binds whatever data a question's setting holds. What cannot be bound stays undefined."""

    def __init__(self, question: Question) -> None:
        self._question, self._setting = question, question.setting
        self._expansion = question.expansion(families=True)
        self.evaluator = Evaluator(Base(Arithmetic().read(question.bases.unit)))
        self.provisos: list[str] = []
        self._sources: dict[str, list[Fact]] = {}
        self.claim = self.written_out(question.claim)
        self._bind_parameters()
        self._bind_lists()
        self._bind_laws()
        self._bind_derived()

    def written_out(self, node: Node) -> Node:
        return self._question.written_out(node, self._expansion)

    def value(self, node: Node) -> Value:
        """The value of a tree that is written out."""
        return self.evaluator.read(self._in_events(node))

    def entries(self, node: Node) -> list[Value]:
        """The entries of a vector or a matrix."""
        shape = shape_of(node)
        if shape and not shape.given and not self.evaluator.is_defined(node):
            node = call("law", shape.variables[0]) if len(shape.variables) == 1 else node
        listed = self.evaluator.array(self.evaluator.resolved(self._in_events(node)))
        return [x for row in listed for x in (row if isinstance(row, Array) else [row])]

    def used(self) -> list[Fact]:
        """The facts that the claim draws on, directly or through others."""
        found: dict[Fact, None] = {}
        pending = list(stems(self.claim))
        for name in pending:
            for fact in self._sources.get(name, ()):
                found[fact] = None
                pending += (other for other in fact.mentions if other not in pending)
        return [*found, *self._expansion.used]

    def bind(self, name: Node, thing: Thing, *facts: Fact) -> None:
        self.evaluator.bindings[name] = thing
        self._sources.setdefault(stem(name), []).extend(facts)

    def _bind_parameters(self) -> None:
        """Letters with no value range over what the text allows, or over what is usual for them."""
        definitions = self._setting.definitions.values()
        cells = [cell for law in self._setting.laws for cell in _formulas_of(law)]
        cells += [fact.body for fact in definitions if isinstance(fact.body, Items)]
        taken = {stem(fact.head) for fact in definitions if isinstance(fact.body, Items)}
        taken |= {stem(fact.head) for fact in definitions if is_family(fact)}
        trees = [self.claim, *map(self._question.expansion(), cells)]
        names = dict.fromkeys(
            n for tree in trees for n in _parameters(tree) if stem(n) not in taken
        )
        if not names:
            return
        from exactropy.evaluation.assumptions import assume

        for fact in self._setting.hypotheses:
            found = set(_parameters(fact.statement))
            if found and found <= names.keys() and is_elementary(fact.statement):
                with suppress(ExactropyError):
                    assume(self.evaluator, self.written_out(fact.statement))
                    for name in found:
                        self._sources.setdefault(stem(name), []).append(fact)
        for name in (name for name in names if not self.evaluator.is_defined(name)):
            usual = natural_range(name, is_scale=any(name in cell.walk() for cell in cells))
            assume(self.evaluator, usual or relate(name, "in", _REALS))
            self.provisos += [to_text(usual)] if usual else []

    def _bind_lists(self) -> None:
        numbered: dict[Node, dict[Node, Definition]] = {}
        for head, fact in self._setting.definitions.items():
            rows, listed = rows_of(fact.body), entries(fact.body)
            if rows or listed:
                body = Items(tuple(map(Items, rows)) if rows else listed or ())
                with suppress(ExactropyError):
                    self.bind(head, self.evaluator.thing(self._resolved(body)), fact)
            elif isinstance(head, Subscript) and isinstance(head.index, Number):
                numbered.setdefault(head.base, {})[head.index] = fact
        for name, facts in numbered.items():
            ordered = [facts.get(Number(str(i + 1))) for i in range(len(facts))]
            if len(facts) > 1 and all(ordered) and not self.evaluator.is_defined(name):
                with suppress(ExactropyError):
                    values = [self.value(self.written_out(f.body)) for f in ordered if f]
                    self.bind(name, Array(values, name=to_text(name)), *facts.values())

    def _bind_laws(self) -> None:
        def read(cell: Node) -> Value:
            return self.evaluator.read(self.written_out(cell))

        for joint, facts in list(joints(self._setting, self.evaluator, read)):
            for name in joint.variables:
                self._sources[name.partition("_")[0]] = facts
                self.evaluator.bindings.pop(Name(name), None)
            bind_joint(self.evaluator, joint)
        for law in self._setting.laws:
            if isinstance(law, NamedLaw):
                self._let(relate(law.variable, "~", self.written_out(law.law)), law)

    def _bind_derived(self) -> None:
        """Vectors and random variables that are defined from others."""
        for head, fact in self._setting.definitions.items():
            if self.evaluator.is_defined(head) or isinstance(fact.body, Items):
                continue
            with suppress(ExactropyError):
                body = self.written_out(fact.body)
                lists = [
                    n for n in body.walk() if isinstance(self.evaluator.bindings.get(n), Array)
                ]
                if is_family(fact) and len(fact.parameters) == 1:
                    self._tabulate(fact, body, fact.parameters[0])
                elif stem(head) not in stems(self.claim, "variable", "distribution"):
                    continue
                elif lists and is_elementary(body):
                    self._tabulate(fact, body.substitute({n: Subscript(n, _I) for n in lists}), _I)
                else:
                    self._let(relate(head, "=", body), fact)
        self._bind_usual_masses()

    def _tabulate(self, fact: Definition, body: Node, index: Node) -> None:
        every = self.evaluator.resolved(Big("sum", self._in_events(body), index))
        assert isinstance(every, Big)
        values = [inner.value(every.body) for inner in terms(self.evaluator, every)]
        self.bind(fact.head, Array(values, name=to_text(fact.head)), fact)

    def _bind_usual_masses(self) -> None:
        """Where there is one random variable, `p_i` and `H(p)` are about its distribution."""
        bindings = self.evaluator.bindings
        variables = [name for name, thing in bindings.items() if isinstance(thing, RandomVariable)]
        is_called = any(isinstance(part, Apply) and part.head == _P for part in self.claim.walk())
        if len(variables) == 1 and _P not in bindings and not is_called:
            law = self.evaluator.distribution(variables[0])
            self.bind(_P, Array(list(law), name="p"), *self._sources.get(stem(variables[0]), ()))

    def _let(self, statement: Node, fact: Fact) -> None:
        with suppress(ExactropyError):
            let(self.evaluator, statement)
            for name in fact.subjects:
                self._sources.setdefault(name, []).append(fact)

    def _resolved(self, body: Node) -> Node:
        def labelled(part: Node) -> Node:
            if isinstance(part, Relation) and part.signs == (":",):
                return relate(label_tree(part.operands[0]), ":", part.operands[1])
            return part.map(labelled)

        return self.evaluator.resolved(self.written_out(labelled(body)))

    def _in_events(self, node: Node) -> Node:
        """`node` with each probability in the evaluator's spelling, and only of real outcomes."""
        node = node.map(self._in_events)
        if isinstance(node, Relation) and node.signs == ("=",):
            return self._event(*node.operands)
        if not isinstance(node, Apply) or measure_of(node):
            return node
        (first, *others), thing = node.arguments, self.evaluator.bindings.get(node.head)
        if isinstance(thing, Array) and not others and isinstance(first, Subscript):
            return Subscript(node.head, first.index)
        shape = shape_of(node) if thing is None else None
        if shape is None or not all(
            map(self.evaluator.is_defined, (*shape.given, *shape.variables))
        ):
            return node
        if shape.outcome is None:
            return (
                node if isinstance(node.head, Name) else Apply(_P, node.arguments, node.separators)
            )
        events = list(map(self._event, (*shape.given, *shape.variables), shape.outcome))
        wanted, given = events[len(shape.given) :], events[: len(shape.given)]
        signs = (",",) * (len(wanted) - 1) + (("|",) + (",",) * (len(given) - 1)) * bool(given)
        return Apply(Name("P"), (*wanted, *given), signs)

    def _event(self, variable: Node, value: Node) -> Node:
        thing = self.evaluator.bindings.get(variable)
        is_index_of_sum = isinstance(value, Name) and value.text == stem(variable).lower()
        if isinstance(thing, RandomVariable) and not (is_capital(value) or is_index_of_sum):
            value = label_tree(value)
            if self.evaluator.outcome(value) not in thing.joint.alphabets[thing.place]:
                raise InputError(
                    f"the text gives no outcome {to_text(value)} of {to_text(variable)}"
                )
        return relate(variable, "=", value)


def _formulas_of(law: Fact) -> list[Node]:
    if isinstance(law, NamedLaw):
        if isinstance(law.law, Apply) and law.law.head == Name("density"):
            formula, point, *ends = law.law.arguments
            return [Big("sum", formula, point), *ends]
        return list(law.law.arguments) if isinstance(law.law, Apply) else []
    return list(getattr(law, "cells", {}).values())


def _parameters(node: Node) -> Iterator[Node]:
    """The names in `node` that stand for single numbers."""
    amounts = stems(node, "quantity", "function")
    indices = {index for part in node.walk() for index in bound_by(part)}

    def found(part: Node) -> Iterator[Node]:
        if isinstance(part, Apply):
            is_factor = len(part.arguments) == 1 and not is_name(part.arguments[0])
            yield from found(part.head) if is_factor and stem(part.head) not in "fgh" else ()
            for argument in part.arguments:
                yield from found(argument)
        elif not is_name(part):
            for child in part.children():
                yield from found(child)
        elif not (isinstance(part, Subscript) and is_index(part.index)):
            is_free = stem(part) in amounts and part not in indices and stem(part) not in CONSTANTS
            yield from [part] * (
                (is_free and not isinstance(part, Prime)) or (is_free and is_mass_function(part))
            )

    return found(node)
