"""What all figures share: their look, their fonts, and saving them."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from exactropy.errors import InputError
from exactropy.exact.value import Value
from exactropy.render.files import write_whole
from exactropy.syntax.build import add
from exactropy.syntax.print_latex import to_latex
from exactropy.syntax.print_text import to_text
from exactropy.syntax.tree import Add, Node

try:
    import matplotlib
    from cycler import cycler
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.font_manager import fontManager
    from matplotlib.mathtext import MathTextParser
except ImportError:
    hint = 'Install exactropy with its extra: pip install ".[plot]"'
    raise InputError("figures need Matplotlib", hint=hint) from None

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
ACCENT = COLOURS[-1]

_CHINESE_FONTS = (
    *("Noto Sans CJK", "Noto Sans SC", "Source Han Sans", "PingFang", "Microsoft YaHei", "SimHei"),
    *("WenQuanYi", "Heiti", "Arial Unicode", "Droid Sans Fallback", "Noto Serif CJK", "AR PL"),
)
# Without their dates, the same figure is the same file.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
_LONGEST_CLOSED_FORM, _LONGEST_FRACTION = 96, 12


@cache
def _style() -> dict[Any, Any]:
    installed = sorted(fontManager.get_font_names(), key=lambda name: (" SC" not in name, name))
    chinese = [name for start in _CHINESE_FONTS for name in installed if name.startswith(start)]
    return {
        "font.family": ["DejaVu Sans", *chinese[:1]],
        "mathtext.fontset": "cm",
        "font.size": 11,
        "text.usetex": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": cycler(color=COLOURS),
        "legend.frameon": False,
        "svg.hashsalt": "exactropy",
    }


class Plot:
    """A finished figure. `figure` is Matplotlib's, to adjust before saving."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure

    def image(self, format: str = "png") -> bytes:
        if format not in _METADATA:
            raise InputError(f"{format!r} is not a format for figures", hint="Use png, svg or pdf.")
        content = io.BytesIO()
        with matplotlib.rc_context(_style()):
            self.figure.savefig(content, format=format, dpi=160, metadata=_METADATA[format])
        return content.getvalue()

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write PNG, SVG or PDF, as the file's name says."""
        write_whole(file, self.image(Path(file).suffix.lower().lstrip(".")))

    def _repr_png_(self) -> bytes:
        return self.image()


@contextmanager
def drawing(size: tuple[float, float] = (5.6, 3.8)) -> Iterator[tuple[Plot, Axes]]:
    """A figure in our style, which leaves the user's own Matplotlib settings alone."""
    with matplotlib.rc_context(_style()):
        figure = Figure(figsize=size, layout="constrained")
        yield Plot(figure), figure.add_subplot()


def literal(text: str) -> str:
    """Text that Matplotlib will not take for mathematics."""
    return text.replace("$", r"\$")


def typeset(node: Node) -> str:
    """A formula as Matplotlib's mathematics, or as plain text where that cannot set it."""
    latex = "$" + re.sub(r"\\([lg])e\b", r"\\\1eq", to_latex(node)) + "$"
    with suppress(ValueError):
        if latex.isascii() and MathTextParser("path").parse(latex):
            return latex
    return literal(to_text(node).replace('"', ""))


def exact_lines(value: Value, digits: int = 4, terms_per_line: int = 8) -> list[str]:
    """`= closed form` if that is short enough, then `≈ digits` if they add something."""
    tree = value.tree() if value.form.size < _LONGEST_CLOSED_FORM else None
    decimal = r"$\approx$ " + typeset(value.decimal_tree(digits))
    if tree is None or len(to_text(tree)) > _LONGEST_CLOSED_FORM:
        return [decimal]
    terms = tree.terms if isinstance(tree, Add) else (tree,)
    first, *rest = (
        add(terms[i : i + terms_per_line]) for i in range(0, len(terms), terms_per_line)
    )
    lines = ["$=$ " + typeset(first), *(_continued(part) for part in rest)]
    is_plain = not value.is_finite or (len(to_text(tree)) < 8 and "(" not in to_text(tree))
    return lines if is_plain else [*lines, decimal]


def _continued(part: Node) -> str:
    return ("" if to_text(part).startswith("-") else "$+$ ") + typeset(part)


def equation(name: Node, value: Value, digits: int = 4) -> str:
    """Beside mathematics Matplotlib has no Chinese, so an equation that holds any is plain text."""
    if (typed := typeset(name)).isascii():
        return " ".join([typed, *exact_lines(value, digits)])
    is_short = value.rational is not None and len(str(value)) < _LONGEST_FRACTION
    return f"{typed} = {value}" if is_short else f"{typed} ≈ {value.digits(digits)}"
