"""Figures with a row for each result, whose name stands above its mark."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from weka_gudel.report.figures.drawing import Drawing
from weka_gudel.report.figures.style import ACCENT, FAINT, INK, plain, titled
from weka_gudel.report.verdict import Statement
from weka_gudel.results.names import Names
from weka_gudel.stats import across
from weka_gudel.stats.comparison import Comparison
from weka_gudel.stats.within import spread_of

_ROW_INCHES, _ROOM = 0.42, 50


def height(rows: int) -> float:
    return 1.35 + _ROW_INCHES * rows


def of_verdict(said: Statement, names: Names) -> Drawing:
    caption = "How far each candidate is behind the best, with the range that the table gives."
    draw = partial(_candidates, said, names)
    return Drawing("candidates", caption, height(len(said.shown)), draw)


def of_ranking(comparison: Comparison, names: Names, with_groups: bool = True) -> Drawing:
    labels = [method.title(names) for method in comparison.methods]
    caption = "Every result by its mean rank over the data sets."
    draw = partial(draw_ranks, comparison, labels, with_groups=with_groups)
    return Drawing("ranking", caption, height(len(labels)), draw)


def _candidates(said: Statement, names: Names, ax: Axes) -> None:
    _rows(ax, [one.method.title(names) for one in said.shown])
    for place, one in enumerate(said.shown):
        gap, *ends = said.units.figures(one, said.ranking.family.sign)
        ax.plot(ends, [place] * 2, color=INK)
        ax.plot(gap, place, "o" if place else "D", color=INK if place else ACCENT)
    ax.axvline(0, color=ACCENT, linewidth=1, zorder=0)
    ax.set_xlabel(f"{said.units.heading} behind the best")
    titled(ax, "A bar that crosses the line is too close to call.")


def draw_ranks(
    comparison: Comparison, labels: list[str], ax: Axes, title: str = "", with_groups: bool = True
) -> None:
    """Mean ranks, with a bar beside each group. On one data set, the values themselves."""
    order = comparison.by_rank
    _rows(ax, [labels[place] for place in order])
    if len(comparison.datasets) == 1:
        (each,), scale = comparison.folds.values(), comparison.measure.scale
        spreads = (spread_of(each[place], each[0], comparison.measure) for place in order)
        errors = [scale * spread.error if spread else 0 for spread in spreads]
        values = scale * comparison.losses[0, order]
        ax.errorbar(values, range(len(order)), xerr=errors, fmt="o", color=INK)
        ax.set_xlabel(comparison.measure.heading)
        titled(ax, title, "Bars are one standard error of the difference from the control.")
        return
    ranks = across.mean_ranks(comparison.sign * comparison.losses)[order]
    ax.plot(ranks, range(len(order)), "o", color=INK, clip_on=False)
    # Groups share a lane where they do not overlap.
    lanes: list[int] = []
    for group in comparison.groups if with_groups else ():
        lane = next((n for n, end in enumerate(lanes) if end <= group.start), len(lanes))
        lanes[lane : lane + 1] = [group.stop]
        where = np.full(2, 1.03 + 0.018 * lane), [group[0] - 0.15, group[-1] + 0.15]
        ax.plot(
            *where, color=ACCENT, linewidth=2.5, transform=ax.get_yaxis_transform(), clip_on=False
        )
    ax.set_xlim(1, len(order))
    ax.locator_params(axis="x", integer=True)
    ax.set_xlabel(f"mean rank on {len(comparison.datasets)} data sets; 1 is best")
    note = "A bar joins those that Wilcoxon's test cannot tell apart."
    note = note if comparison.can_group else "Too few data sets to tell groups."
    titled(ax, title, note * with_groups)


def _rows(ax: Axes, labels: Sequence[str]) -> None:
    behind = {"facecolor": "white", "edgecolor": "none", "pad": 0.5, "alpha": 0.8}
    for place, label in enumerate(labels):
        ax.axhline(place, color=FAINT, linewidth=0.8, zorder=0)
        ax.text(
            *(0, place - 0.2, plain(label, _ROOM)),
            transform=ax.get_yaxis_transform(),
            fontsize=10,
            bbox=behind,
            verticalalignment="bottom",
        )
    ax.set_ylim(len(labels) - 0.6, -0.75)
    ax.set_yticks([])
    ax.locator_params(axis="x", nbins=6)
    ax.spines["left"].set_visible(False)
