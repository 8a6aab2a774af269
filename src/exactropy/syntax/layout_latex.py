"""Derivations laid out for the page."""

from __future__ import annotations

from exactropy.syntax.derivation import Block, Derivation, Language, Phrase, Table
from exactropy.syntax.print_latex import escape, to_latex


def phrase_latex(phrase: Phrase, lang: Language = "en") -> str:
    return "".join(
        escape(p) if isinstance(p, str) else f"${to_latex(p)}$" for p in phrase.pieces(lang)
    )


def derivation_latex(derivation: Derivation, lang: Language = "en") -> str:
    return "\n".join(_block(block, lang) for block in derivation.blocks)


def _block(block: Block, lang: Language) -> str:
    if isinstance(block, Phrase):
        return phrase_latex(block, lang)
    if isinstance(block, Table):
        rows = [
            " & ".join(phrase_latex(Phrase("{0}", "{0}")(cell), lang) for cell in row)
            for row in (block.header, *block.rows)
        ]
        body = " \\\\\n".join(rows)
        return f"\\begin{{tabular}}{{{'c' * len(block.header)}}}\n{body}\n\\end{{tabular}}"
    lines = " \\\\\n".join(f"&{to_latex.sign(s.sign)} {to_latex(s.tree)}" for s in block.steps)
    return f"\\begin{{align*}}\n{to_latex(block.start)} {lines}\n\\end{{align*}}"
