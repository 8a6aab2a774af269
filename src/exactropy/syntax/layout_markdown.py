"""Derivations as Markdown with dollar math."""

from __future__ import annotations

from exactropy.syntax.derivation import Derivation, Language


def derivation_markdown(derivation: Derivation, lang: Language = "en") -> str:
    return derivation.latex(lang)
