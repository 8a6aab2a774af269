"""What to do with each link: file it as a definition or a hypothesis, or judge it as a claim."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from exactropy.checking.claims import Claim, Trial
from exactropy.checking.context.facts import (
    Definition,
    Doubt,
    Hypothesis,
    Masses,
    Optimum,
    Standing,
    head_of,
)
from exactropy.checking.context.families import law_of, named_law
from exactropy.checking.context.lagrangians import optimum_of
from exactropy.checking.context.masses import entries, listed_cells, shape_of
from exactropy.checking.context.scope import Scope
from exactropy.checking.context.series import with_sums
from exactropy.checking.context.symbols import (
    is_capital,
    is_closed,
    is_dependence,
    is_elementary,
    is_mass_function,
    is_name,
    is_number,
    measure_of,
    stem,
    stems,
)
from exactropy.checking.context.targets import facts_of, is_target
from exactropy.checking.judges.calculus import derivatives_in
from exactropy.checking.judges.decimals import COMPARISONS, is_decimal
from exactropy.checking.prose.bases import Conventions
from exactropy.checking.prose.stances import Stance
from exactropy.checking.prose.wording import pattern, tree_of, words
from exactropy.checking.reading.document import Link, Side
from exactropy.checking.steps import Step
from exactropy.checking.sums_to_one import sum_of_list
from exactropy.checking.verdicts import Finding
from exactropy.syntax.build import ZERO, relate
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import (
    Apply,
    Big,
    Derivative,
    Integral,
    Items,
    Log,
    Name,
    Node,
    Prime,
    Relation,
)

_ROLES = {
    Stance.CLAIMED: "a condition",
    Stance.CITED: "taken as given",
    Stance.DEFINED: "taken as given",
    Stance.ASSUMED: "an assumption",
    Stance.SUPPOSED: "a hypothesis",
    Stance.REQUIRED: "a constraint",
    Stance.CONDITION: "a condition, not asserted by itself",
    Stance.QUOTED: "quoted or denied, not asserted",
}
_ASSERTED = (Stance.CLAIMED, Stance.CITED, Stance.DEFINED)
_LAGRANGE = pattern(words(r"lagrang\w+|multipliers?|拉格朗日|乘子|乘数"))
_STATIONARY = pattern(
    words(
        r"zero|vanish\w*|stationary|critical|minim\w+|maxim\w+|为零|等于零|驻点|极值|极小|极大|最小|最大"
    )
    + "|为_◆"
)


class Arbiter:
    def __init__(self, scope: Scope, conventions: Conventions) -> None:
        self._scope, self._conventions = scope, conventions
        #: The random variables that the text spoke of last.
        self.recent: Sequence[Node] = ()
        #: The prose of this sentence and the one before it.
        self.prose = ""
        self._slope: tuple[Node, Node] | None = None

    def finding(self, step: Step) -> Finding:
        link = step.link
        if step.statement.stance == Stance.QUOTED:
            return self._unasserted(step)
        if link.sign not in (*COMPARISONS, ":=", "=:", "∝"):
            return self._structure(step)
        if link.left.tree is None or link.right.tree is None:
            return self._unreadable(step)
        step, slip = self._with_sums(step)
        finding = self._comparison(step)
        return (
            replace(finding, verdict="suspect", reason=slip[0], repair=slip[1])
            if slip and finding.verdict != "refuted"
            else finding
        )

    def _comparison(self, step: Step) -> Finding:
        link, stance = step.link, step.statement.stance
        left, right = _trees(link)
        if stance == Stance.CONDITION and not step.index:
            return self._unasserted(step)
        may_define = link.sign in ("=", ":=", "≈") and stance != Stance.REQUIRED
        if may_define and self._opens_definition(step) and is_target(left, right):
            return self._definition(step)
        if self._is_stipulated(step):
            return self._stipulation(step)
        return self._claim(step)

    def _opens_definition(self, step: Step) -> bool:
        """Whether only names stand before this link, as in `p_1 = p_2 = 1/2`."""
        chain = step.statement.chain
        earlier = [side.tree for side in chain.sides[: step.index + 1]]
        return (
            not chain.continued
            and all(tree and is_target(tree, ZERO) for tree in earlier)
            and not chain.aside
        )

    def _is_stipulated(self, step: Step) -> bool:
        link, statement = step.link, step.statement
        left, right = _trees(link)
        claim = relate(left, link.sign, right)
        if is_closed(claim) or (_is_standard(link) and statement.stance != Stance.SUPPOSED):
            return False
        if link.sign == ":=" and not measure_of(left):
            return True
        if statement.stance not in _ASSERTED:
            return (
                not step.index or not is_target(_trees(statement.chain.links[0])[0], right)
                if statement.chain.sides[0].tree and statement.chain.sides[1].tree
                else True
            )
        is_range = link.sign not in ("=", "≈", "∝") and _is_range(claim)
        return is_range and not any(
            isinstance(f, Definition | Masses)
            for f in self._scope.setting(stems(claim)).facts
            if f.subjects & stems(claim)
        )

    def _stipulation(self, step: Step) -> Finding:
        link, statement = step.link, step.statement
        left, right = _trees(link)
        sign = "=" if link.sign in (":=", "=:") else link.sign
        # A chain of ranges is filed whole, as `0 < p < 1`.
        whole = tree_of(statement.chain)
        is_whole = whole is not None and len(statement.chain.links) > 1 and _is_range(whole)
        is_local = statement.is_local or (
            statement.stance == Stance.CLAIMED and not is_closed(left) and not is_closed(right)
        )
        if statement.stance != Stance.CONDITION and not (is_whole and step.index):
            fact = Hypothesis(
                link.place, whole if whole and is_whole else relate(left, sign, right)
            )
            self._scope.add(fact, is_local=is_local)
        if is_decimal(right) and sign == "≈":
            self._scope.rounded.add(to_text(right))
        return self._unasserted(step)

    def _unasserted(self, step: Step) -> Finding:
        return Finding(step.link, "definition", _ROLES[step.statement.stance])

    def _structure(self, step: Step) -> Finding:
        """Membership, a distribution, a Markov chain or an independence."""
        link, statement = step.link, step.statement
        if link.sign == "?":
            return Finding(link, "unknown", "this relation is not one that can be checked")
        whole = tree_of(statement.chain)
        if isinstance(whole, Relation) and set(whole.signs) <= {"->", "<->"}:
            whole = replace(whole, signs=("->",) * len(whole.signs))
        if statement.stance == Stance.CONDITION:
            return self._unasserted(step)
        if whole is not None and is_dependence(whole):
            if not step.index:
                self._scope.add(
                    Hypothesis(link.place, _conditional(whole)),
                    is_local=statement.clause.is_conditional and statement.stance != Stance.ASSUMED,
                )
        elif link.sign == "~" and link.left.tree:
            self._law(link, link.left.tree, link.right.tree)
        elif link.sign == "in" and link.left.tree and link.right.tree:
            if not is_name(link.right.tree):
                self._scope.add(
                    Hypothesis(link.place, relate(link.left.tree, "in", link.right.tree)),
                    is_local=statement.is_local,
                )
        elif link.sign in ("⊥", "->", "<->") and (
            link.problem or stems(Items(_trees(link)), "variable", "quantity") & set("XYZ")
        ):
            self._scope.add(
                Doubt(link.place, "dependence", f"{link.left.text} {link.sign} {link.right.text}")
            )
        return Finding(link, "definition", "an assumption")

    def _law(self, link: Link, left: Node, right: Node | None) -> None:
        law = named_law(right) if right else None
        listed = entries(self._body_of(right)) if right else None
        for variable in left.items if isinstance(left, Items) and (law or listed) else [left]:
            if law:
                self._scope.add(law_of(link.place, variable, law))
            elif listed and is_capital(variable):
                self._scope.add(Masses(link.place, (variable,), listed_cells(listed)))
            elif right and is_mass_function(head_of(right)):
                self._scope.forget([stem(variable)], Standing.CARRIED)
                if is_name(right) and is_capital(variable):
                    self._scope.add(Hypothesis(link.place, relate(variable, "~", right)))
            else:
                self._scope.forget([stem(variable)], Standing.CARRIED)
                self._scope.add(
                    Doubt(
                        link.place,
                        "condition",
                        f"{link.left.text} ~ {link.right.text}",
                        stems(left),
                    )
                )

    def _body_of(self, node: Node) -> Node:
        fact = self._scope.setting([stem(node)]).definitions.get(node)
        return fact.body if fact else node

    def _unreadable(self, step: Step) -> Finding:
        link, statement = step.link, step.statement
        left = link.left.tree
        if (
            left
            and link.sign in ("=", ":=")
            and self._opens_definition(step)
            and is_target(left, ZERO)
        ):
            self._scope.forget([stem(head_of(left))], Standing.CARRIED)
            self._scope.add(
                Doubt(link.place, "condition", link.left.text + " = ...", stems(left)),
                is_local=statement.is_local,
            )
            return Finding(
                link,
                "definition",
                f"defines {to_text(left)}, but could not be read: {link.problem}",
            )
        if statement.stance not in (Stance.CLAIMED, Stance.DEFINED):
            quote = f"{link.left.text} {link.sign} {link.right.text}"
            self._scope.add(
                Doubt(link.place, "condition", quote),
                is_local=statement.stance not in (Stance.ASSUMED, Stance.REQUIRED),
            )
            return self._unasserted(step)
        return Finding(link, "unknown", f"not read: {link.problem}")

    def _with_sums(self, step: Step) -> tuple[Step, tuple[str, str] | None]:
        """The step with its dotted sums as sums, and what is odd about them."""
        link, slips = step.link, []

        def is_known(entry: Node) -> bool:
            facts = self._scope.setting([stem(entry)], Standing.LAPSED).hypotheses
            return any(entry in fact.statement.walk() for fact in facts)

        def summed(side: Side) -> Side:
            series = [with_sums(tree, is_known) for tree in side.readings]
            slips.extend(series[0].slips)
            return replace(side, readings=tuple(found.formula for found in series))

        changed = replace(link, left=summed(link.left), right=summed(link.right))
        if changed == link:
            return step, None
        chain, at = step.statement.chain, step.index
        links = (*chain.links[:at], changed, *chain.links[at + 1 :])
        sides = (*chain.sides[:at], changed.left, changed.right, *chain.sides[at + 2 :])
        chain = replace(chain, sides=sides, links=links)
        notes = [
            (
                f"the last term has {to_text(s.written)} where the pattern of the sum has {to_text(s.meant)}",
                f"write {to_text(s.meant)}",
            )
            for s in slips
        ]
        return Step(replace(step.statement, chain=chain), step.index), next(iter(notes), None)

    def _definition(self, step: Step) -> Finding:
        """A name's first equation defines it. A later one is a claim, unless the text rebinds it."""
        link = step.link
        target, body = _trees(link)
        if step.statement.stance in (Stance.CLAIMED, Stance.CITED) and link.sign != ":=":
            finding = self._against_earlier(step, target, body) or self._as_solution(
                step, target, body
            )
            if finding:
                return finding
        later = (side.tree for side in step.statement.chain.sides[step.index + 1 :])
        if not self._is_defined(body):
            body = next((tree for tree in later if tree and not _is_like(tree, target)), body)
        self._define(step, target, body)
        return sum_of_list(link, target, body, self.prose) or Finding(
            link, "definition", f"defines {to_text(target)}"
        )

    def _is_defined(self, node: Node) -> bool:
        return head_of(node) in self._scope.setting(stems(node)).definitions

    def _define(self, step: Step, target: Node, body: Node) -> None:
        link = step.link
        if (
            is_capital(target)
            and is_number(body)
            and any(
                stem(target) in law.subjects for law in self._scope.setting([stem(target)]).laws
            )
        ):
            return
        facts = facts_of(link.place, target, body, self.prose, self.recent)
        if not facts and is_name(target) and isinstance(body, Items):
            self._scope.forget([stem(target)], Standing.CARRIED)
        for fact in facts:
            is_amount = isinstance(fact, Definition) and not isinstance(fact.body, Items)
            self._scope.add(fact, is_local=step.statement.is_local and is_amount)
            if isinstance(fact, Definition) and not fact.is_data:
                self._note_lagrangian(fact)
        if link.sign == "≈" and is_decimal(body):
            self._scope.rounded.add(to_text(body))

    def _note_lagrangian(self, definition: Definition) -> None:
        stated = [fact.statement for fact in self._scope.setting(definition.mentions).hypotheses]
        optimum = optimum_of(definition, stated, is_announced=bool(_LAGRANGE.search(self.prose)))
        if optimum:
            self._scope.add(optimum)

    def _against_earlier(self, step: Step, target: Node, body: Node) -> Finding | None:
        """The verdict on an equation for something that already has a meaning, unless it is a new one."""
        setting = self._scope.setting(stems(target) | {stem(head_of(target))})
        earlier = setting.definitions.get(head_of(target)) or setting.definitions.get(
            getattr(target, "base", None)
        )  # type: ignore[arg-type]
        shape = shape_of(target)
        laws = [
            law for law in setting.laws if shape and law.subjects & set(map(stem, shape.variables))
        ]
        is_solved = any(
            isinstance(f, Optimum) and f.subjects & {stem(head_of(target)), *stems(target)}
            for f in setting.facts
        )
        if shape and any(
            isinstance(law, Masses)
            and (law.variables, law.given) == shape[:2]
            and (len(law.cells) == 1 or not shape.outcome)
            for law in laws
        ):
            return None
        is_literal = (
            earlier is not None
            and earlier.head == head_of(target)
            and (
                isinstance(earlier.body, Items)
                or is_number(earlier.body)
                or (earlier.is_data and not is_decimal(body))
            )
        )
        if not (laws or is_solved or (earlier and not is_literal)):
            return None
        claim = Claim(step, self._scope, self._conventions)
        trial = claim.trial()
        finding = claim.finding(trial)
        is_binding = (
            is_solved
            or is_closed(body)
            or (finding.repair and earlier is not None and not earlier.is_inherited)
        )
        if finding.verdict == "proved" or (
            finding.verdict in ("refuted", "suspect") and is_binding
        ):
            return self._noted(step, trial, finding)
        return None

    def _as_solution(self, step: Step, target: Node, body: Node) -> Finding | None:
        """The verdict on `x = ...` as the solution of the equation before it."""
        clause = step.statement.clause
        facts = self._scope.setting([stem(target)], Standing.CARRIED).hypotheses
        equations = [
            f.statement for f in facts if f.standing == Standing.CARRIED or self._scope.is_local(f)
        ]
        if self._slope and self._slope[0] == target and clause.find(_STATIONARY):
            equations.append(relate(self._slope[1], "=", ZERO))
        for equation in equations[::-1][:1]:
            if (
                isinstance(equation, Relation)
                and equation.signs == ("=",)
                and target in equation.walk()
                and not stems(equation, "variable", "distribution")
            ):
                claim = Claim(step, self._scope, self._conventions)
                return claim.as_solution(equation, Definition(step.link.place, target, body))
        return None

    def _claim(self, step: Step) -> Finding:
        link, stance = step.link, step.statement.stance
        left, right = _trees(link)
        claim = Claim(step, self._scope, self._conventions)
        trial = claim.trial()
        if trial.outcome.status != "proved" and (role := self._other_role(step, trial)):
            return role
        finding = claim.finding(trial)
        is_soft = stance != Stance.CLAIMED and not step.index and not _is_standard(link)
        if is_soft and finding.verdict in ("unknown", "suspect") and not derivatives_in(left):
            if is_elementary(trial.question.claim):
                return self._stipulation(step)
            self._noted(step, trial, replace(finding, verdict="unknown"))
            return self._unasserted(step)
        if finding.verdict == "definition":
            self._scope.add(
                Hypothesis(link.place, relate(left, link.sign, right)),
                is_local=step.statement.clause.is_conditional,
            )
        return self._noted(step, trial, finding)

    def _other_role(self, step: Step, trial: Trial) -> Finding | None:
        """An equation that is no identity may set a slope to zero, or name what it has arrived at."""
        link = step.link
        left, right = _trees(link)
        head = step.statement.chain.sides[0].tree
        is_slope = head is not None and (
            derivatives_in(head) or isinstance(getattr(head, "head", None), Prime)
        )
        is_computed = trial.outcome.is_decided and not trial.outcome.is_general
        if link.sign == "=" and right == ZERO and is_slope and not is_computed:
            self._scope.add(Hypothesis(link.place, relate(left, "=", right)), is_local=True)
            return Finding(link, "definition", "the condition for a stationary point")
        known = self._scope.setting([stem(head_of(right))], Standing.CARRIED).facts
        if (
            link.sign in ("=", "=:")
            and is_name(right)
            and is_target(right, left)
            and stem(right) not in stems(left)
            and not known
            and not is_mass_function(right)
        ):
            self._define(step, right, left)
            return Finding(link, "definition", f"defines {to_text(right)}")
        return None

    def _noted(self, step: Step, trial: Trial, finding: Finding) -> Finding:
        """Keep what later steps need to know of this one."""
        link = step.link
        left, right = _trees(link)
        self._scope.note_claim()
        if finding.verdict == "proved" and is_decimal(right) and "digits" in finding.reason:
            self._scope.rounded.add(to_text(right))
        self._note_slope(step, trial, finding)
        if (
            finding.verdict == "proved"
            and measure_of(left)
            and not step.index
            and not is_closed(right)
        ):
            self._note_standard(step, trial)
        if (
            finding.verdict == "unknown"
            and link.sign in COMPARISONS
            and not step.statement.chain.aside
        ):
            head = step.statement.chain.sides[0].tree
            is_value = is_closed(right) and all(
                k.sign in ("=", "≈") for k in step.statement.chain.links[: step.index + 1]
            )
            for subject in {left, *([head] if head and is_value and measure_of(head) else [])}:
                fact = Hypothesis(
                    link.place,
                    relate(subject, link.sign, right),
                    is_result=True,
                    standing=Standing.CARRIED,
                )
                self._scope.add(fact, is_local=not (is_value and measure_of(subject)))
        return finding

    def _note_slope(self, step: Step, trial: Trial, finding: Finding) -> None:
        right = _trees(step.link)[1]
        head = step.statement.chain.sides[0].tree
        variable = _varied_in(head) if head else None
        if variable is not None:
            self._slope = (variable, right) if finding.verdict == "proved" else None
        if finding.verdict != "refuted" or step.link.sign != "=":
            return
        for optimum in (f for f in trial.question.setting.facts if isinstance(f, Optimum)):
            if variable is not None and stem(head_of(variable)) == stem(
                head_of(optimum.unknowns[0])
            ):
                optimum.slips.append(relate(right, "=", ZERO))
            elif optimum in trial.outcome.used:
                optimum.slips.append(trial.question.claim)

    def _note_standard(self, step: Step, trial: Trial) -> None:
        """A standard measure that is written out with its base has that base from now on."""
        left, right = _trees(step.link)
        assert isinstance(left, Apply)
        bases = {part.base for part in right.walk() if isinstance(part, Log)}
        is_general = not any(fact in trial.question.setting.data for fact in trial.outcome.used)
        if (
            len(bases) != 1
            or not (base := bases.pop())
            or not is_general
            or any(map(measure_of, right.walk()))
        ):
            return
        if stems(right, "variable", "distribution"):
            self._conventions.define_unit(base)
        elif (
            len(left.arguments) == 1
            and is_name(left.arguments[0])
            and stem(left.arguments[0]) in stems(right)
        ):
            if left.head != Name("H"):
                self._scope.add(Definition(step.link.place, left, right))
            else:
                self._conventions.define_unit(base)


def _trees(link: Link) -> tuple[Node, Node]:
    return link.left.readings[0], link.right.readings[0]


def _is_standard(link: Link) -> bool:
    """Whether it spells out a standard measure, which can be checked against its meaning."""
    left, right = _trees(link)
    has_formula = any(
        isinstance(p, Big | Integral | Log) and not is_closed(p) for p in right.walk()
    )
    return bool(measure_of(left)) and link.sign in ("=", ":=") and has_formula


def _is_range(statement: Node) -> bool:
    """Whether it only says where letters lie, as `0 < p < 1` or `q(x) > 0` do."""
    sides = list(statement.children())
    is_simple = all(
        is_closed(side)
        or (is_name(head_of(side)) and not measure_of(side))
        or (isinstance(side, Items) and all(map(is_name, side.items)))
        for side in sides
    )
    return (
        isinstance(statement, Relation)
        and "=" not in statement.signs
        and is_elementary(statement)
        and (is_simple or (any(map(is_closed, sides)) and not stems(statement, "distribution")))
    )


def _is_like(node: Node, target: Node) -> bool:
    return is_target(node, ZERO) and stem(getattr(node, "head", node)) == stem(
        getattr(target, "head", target)
    )


def _conditional(statement: Node) -> Node:
    """`X ⊥ Y | Z` comes split at its sign, with the condition on the right side."""
    match statement:
        case Relation((first, Relation((second, condition), ("|",))), ("⊥",)):
            return relate(relate(first, "⊥", second), "|", condition)
    return statement


def _varied_in(node: Node) -> Node | None:
    """The variable of a first derivative."""
    match node:
        case Derivative(_, (variable,)) | Apply(Prime(_, 1), (variable,)):
            return variable
    return None
