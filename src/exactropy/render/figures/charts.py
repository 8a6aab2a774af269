"""Bars of distributions side by side, and curves with marked points."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from exactropy import limits
from exactropy.distributions.finite import Distribution
from exactropy.errors import columns
from exactropy.render.figures.canvas import ACCENT, Plot, drawing, exact_lines, literal

BARS = limits.Limit("the number of bars", 5000)

_MOST_LABELLED_BARS = 16
_MOST_TICKS = 30


class Mark(NamedTuple):
    x: float
    y: float
    label: str


def bars(laws: Mapping[str, Distribution], axis: str) -> Plot:
    """`laws` share their outcomes, and are keyed by their labels in the legend."""
    outcomes = next(iter(laws.values())).outcomes
    BARS.enforce(len(outcomes) * len(laws))
    width = 0.8 / len(laws)
    with drawing() as (plot, axes):
        groups = []
        for k, law in enumerate(laws.values()):
            places = [i + (k + 0.5) * width - 0.4 for i in range(len(law))]
            groups.append(axes.bar(places, [float(mass) for mass in law], width * 0.94))
            if len(outcomes) * len(laws) <= _MOST_LABELLED_BARS:
                labels = [exact_lines(mass, 3)[-1].removeprefix("$=$ ") for mass in law]
                axes.bar_label(groups[-1], labels, padding=3, fontsize=13 if law.is_rational else 9)
        ticks = range(0, len(outcomes), -(-len(outcomes) // _MOST_TICKS))
        names = [literal(_outcome_text(outcomes[i])) for i in ticks]
        is_crowded = max(map(columns, names)) * len(names) > 50
        axes.set_xticks(ticks, names, rotation=90 if is_crowded else 0)
        axes.set_ylabel(axis)
        axes.margins(y=0.15)
        axes.legend(groups, list(laws))
    return plot


def _outcome_text(outcome: object) -> str:
    return ", ".join(map(str, outcome)) if isinstance(outcome, tuple) else str(outcome)


def curves(
    xs: Sequence[float],
    lines: Mapping[str, Sequence[float]],
    axis_labels: tuple[str, str],
    marks: Sequence[Mark] = (),
    title: str = "",
) -> Plot:
    """`lines` are keyed by their labels; NaN leaves a gap."""
    with drawing() as (plot, axes):
        drawn = [axes.plot(xs, ys, linewidth=2)[0] for ys in lines.values()]
        axes.set(xlabel=axis_labels[0], ylabel=axis_labels[1], xlim=(xs[0], xs[-1]), title=title)
        axes.grid(alpha=0.25)
        if len(lines) > 1:
            axes.legend(drawn, list(lines))
        low, high = axes.get_ylim()
        for x, y, label in marks:
            across, is_low = (x - xs[0]) / (xs[-1] - xs[0]), y - low < high - y
            axes.plot([x], [y], "o", color=ACCENT, clip_on=False, zorder=3)
            axes.annotate(
                label,
                (x, y),
                (0.5 + (across - 0.5) * 0.4, 0.45),
                textcoords="axes fraction",
                ha="center",
                va="bottom" if is_low else "top",
                fontsize=12,
                arrowprops={"arrowstyle": "-", "color": ACCENT, "shrinkB": 5},
            )
    return plot
