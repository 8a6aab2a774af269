"""A user's implementation against reference values, in units in the last place."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from flint import fmpq

from exactropy.api.answer import Answer
from exactropy.api.reference.fixtures import Case, Reference, reference
from exactropy.api.reference.subjects import binary_value
from exactropy.errors import InputError
from exactropy.exact.floats import FloatFormat, float_format
from exactropy.exact.value import DEFAULT_DIGITS, Value
from exactropy.syntax.derivation import Derivation, Phrase, Table
from exactropy.syntax.tree import Text

_SHOWN = 3
_HEADING = Phrase(
    "{0} cases of {1} in {2}; errors are in units in the last place.",
    "{2} 下 {1} 的 {0} 个算例；误差以末位单位（ULP）计。",
)
_COLUMNS = (
    Phrase("region", "区域"),
    Phrase("cases", "算例数"),
    Phrase("median", "中位误差"),
    Phrase("worst", "最大误差"),
)
_FINDING = Phrase("{0} ULP: got {1}, not {2}, for {3}", "{0} ULP：得到 {1}，应为 {2}，输入为 {3}")


class Finding(NamedTuple):
    """One case, and what the function returned or raised. NaN and exceptions are infinitely off."""

    ulps: float
    case: Case
    got: float | Exception


class Audit(Answer):
    """`findings` has every case, the worst first."""

    def __init__(self, cases: Reference, findings: Sequence[Finding]) -> None:
        self.reference = cases
        self.findings = sorted(findings, key=lambda finding: -finding.ulps)

    @property
    def worst(self) -> Finding:
        return self.findings[0]

    def by_region(self) -> dict[str, list[float]]:
        """The errors in each region, the worst first."""
        errors: dict[str, list[float]] = {}
        for finding in self.findings:
            errors.setdefault(finding.case.region, []).append(finding.ulps)
        return errors

    def summary(self, digits: int = DEFAULT_DIGITS) -> Derivation:
        return self._report(_SHOWN)

    def derivation(self, digits: int = DEFAULT_DIGITS) -> Derivation:
        return self._report(len(self.findings))

    def _report(self, shown: int) -> Derivation:
        rows = (
            (region, str(len(errors)), f"{errors[len(errors) // 2]:.3g}", f"{errors[0]:.3g}")
            for region, errors in self.by_region().items()
        )
        cases = self.reference
        return Derivation(
            (
                _HEADING(str(len(cases)), cases.measure, cases.float),
                Table(_COLUMNS, tuple(tuple(map(Text, row)) for row in rows)),
                *(
                    _FINDING(f"{ulps:.3g}", repr(got), repr(case.rounded), case.inputs_text)
                    for ulps, case, got in self.findings[:shown]
                ),
            )
        )

    def to_dict(self, digits: int = DEFAULT_DIGITS) -> dict[str, Any]:
        findings = [
            {"ulps": f"{ulps:.6g}", "region": case.region, "inputs": case.inputs_text}
            | {"got": repr(got), "decimal": case.decimal}
            for ulps, case, got in self.findings
        ]
        return {"measure": self.reference.measure, "findings": findings}


def audit(function: Callable[..., Any], cases: str | Reference, /, **options: Any) -> Audit:
    """Run `function` on each case's inputs, in order, as NumPy arrays and scalars of their format.

    `cases` is a `Reference`, or the name of a measure with the `options` of `reference`.
    """
    if isinstance(cases, str):
        cases = reference(cases, **options)
    elif not isinstance(cases, Reference):
        raise InputError(f"expected a measure's name or a Reference, not {type(cases).__name__}")
    elif options:
        raise InputError("a Reference already has its options")
    kind = float_format(cases.float)
    findings = []
    for case in cases:
        got = _outcome(function, case, cases.float)
        findings.append(Finding(_ulps(got, case, kind), case, got))
    return Audit(cases, findings)


def _outcome(function: Callable[..., Any], case: Case, format: str) -> float | Exception:
    import numpy

    dtype = "float32" if format == "bfloat16" else format  # NumPy has no bfloat16
    arguments = [x if type(x) is int else numpy.array(x, dtype)[()] for x in case.inputs.values()]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return float(function(*arguments))
        except Exception as error:
            return error


def _ulps(got: float | Exception, case: Case, kind: FloatFormat) -> float:
    """The distance from the true value, over the spacing of floats at the true value."""
    if isinstance(got, Exception) or not (math.isfinite(got) and math.isfinite(case.rounded)):
        return 0.0 if got == case.rounded else math.inf
    mantissa, exponent = math.frexp(case.rounded)
    value = case.value
    if abs(mantissa) == 0.5 and abs(value).compare(binary_value(abs(case.rounded))) == -1:
        exponent -= 1  # it was rounded up to a power of two, below which floats are denser
    exponent = max(exponent - kind.bits, kind.least_exponent) if mantissa else kind.least_exponent
    error = (value - binary_value(got)) / Value(fmpq(2) ** exponent)
    balls = (error.enclosure(1 << k) for k in range(8, 16))
    return abs(float(next((ball for ball in balls if ball.rad() < 1e-9), math.inf)))


def assert_accurate(
    function: Callable[..., Any], cases: str | Reference, /, *, ulps: float, **options: Any
) -> None:
    """For pytest: fail with the audit's report if any case is off by more than `ulps`."""
    __tracebackhide__ = True
    report = audit(function, cases, **options)
    if not report.worst.ulps <= ulps:
        raise AssertionError(f"the error exceeds {ulps} ULP\n{report}")
