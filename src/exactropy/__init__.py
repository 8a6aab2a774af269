"""Exact information theory: closed forms, certified digits and checked proofs.

Names load on first use, so that a simple job does not wait for SymPy or NumPy.
"""

from __future__ import annotations

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_EXPORTS = {
    "errors": "ExactropyError InputError LimitExceeded ParseError Undecided",
    "exact.value": "Value",
    "exact.functions": "exp ln sqrt",
    "syntax.derivation": "Derivation",
    "distributions.finite": "Distribution",
    "distributions.joint": "Joint",
    "api.answer": "Answer",
    "api.results": "Listing Result Truth",
    "api.evaluation": "evaluate",
    "api.measures": """binary_entropy chi_squared co_information conditional_entropy cross_entropy
        entropy f_divergence hellinger information_content jensen_shannon joint_entropy
        kl_divergence log_loss log_losses mixture multinomial_likelihood mutual_information
        negative_log_likelihood perplexity product renyi_divergence renyi_entropy
        sequence_likelihood softmax total_correlation total_variation tsallis_entropy""",
    "api.proofs": "prove verify",
    "api.maxent": "maxent",
    "api.optimize": "optimize",
    "api.check": "check",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return found


def __dir__() -> list[str]:
    return __all__
