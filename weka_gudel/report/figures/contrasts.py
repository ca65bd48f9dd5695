"""Figures that set the schemes against each other."""

from typing import TYPE_CHECKING

import numpy as np

from weka_gudel.core.arrays import ratio
from weka_gudel.report.figures.rankings import ranking
from weka_gudel.report.figures.style import (
    FAINT,
    INK,
    finish,
    label_of,
    legend_below,
    legend_columns,
    look_of,
    marks,
    plain,
)
from weka_gudel.stats.views import BagView, changes_by_lead

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LEAD_GROUPS = 5


def fixes_and_breaks(view: BagView, ax: "Axes") -> None:
    groups = np.array_split(np.arange(1, view.size + 1), min(_LEAD_GROUPS, view.size))
    changes = np.add.reduceat(100 * changes_by_lead(view), [0, *(g[0] for g in groups)], axis=2)
    others = [(index, name) for index, name in enumerate(view.schemes) if name != view.control]
    width = 0.8 / len(others)
    for place, (index, scheme) in enumerate(others):
        look = look_of(scheme, view)
        x = np.arange(len(groups) + 1) + width * (place + 0.5) - 0.4
        fixed, broken = changes[:, index]
        ax.bar(
            x,
            fixed + broken,
            0.88 * width,
            -broken,
            label=label_of(scheme, view),
            hatch=look.hatch,
            edgecolor=look.colour,
            facecolor="white" if look.hatch else look.colour,
        )
    ax.axvspan(-0.5, 0.5, color="#eeeeee", zorder=0)
    ax.axhline(0, color=INK, linewidth=1)
    spans = (str(g[0]) if len(g) == 1 else f"{g[0]}\N{EN DASH}{g[-1]}" for g in groups)
    ax.set_xticks(range(len(groups) + 1), ["tie", *spans])
    ax.set_xlim(-0.5, len(groups) + 0.5)
    reach = 1.08 * changes.max() or 1
    ax.set_ylim(-reach, reach)
    ax.yaxis.set_major_formatter(lambda value, _: f"{abs(round(value, 9)):g}")
    ax.set_xlabel("the democratic winner's lead, in votes")
    ax.set_ylabel("← broken    % of rows    fixed →")
    ax.grid(axis="y", color=FAINT)
    legend_below(ax, legend_columns(view.schemes, 4))
    note = f"Against {label_of(view.control, view)} voting."
    finish(ax, view, note if changes.any() else f"{note} No row differs.")


def against_control(view: BagView, ax: "Axes") -> None:
    comparison = view.comparison
    is_rate = view.loss.is_rate
    differences = view.loss.scale * (comparison.losses[:, 1:] - comparison.losses[:, :1])
    if view.is_relative:
        differences = 100 * ratio(differences, comparison.losses[:, :1])
    order = differences[:, 0].argsort(kind="stable")
    places = np.arange(len(order))
    offsets = np.linspace(-0.27, 0.27, differences.shape[1] + 2)[1:-1] * 1.5
    for scheme, changes, offset in zip(comparison.names[1:], differences.T, offsets, strict=True):
        ax.plot(
            changes[order],
            places + offset,
            linestyle="",
            label=label_of(scheme, view),
            **marks(scheme, view, 5.5),
        )
    for place in places[::2]:
        ax.axhspan(place - 0.5, place + 0.5, color="#f2f2f2", zorder=0)
    ax.axvline(0, color=INK, linewidth=1)
    ax.set_yticks(places, [plain(view.names(comparison.datasets[row])) for row in order])
    ax.set_ylim(len(order) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    label = "points of error" if is_rate else f"{view.loss.name} loss"
    label = f"% of {label}" if view.is_relative else label
    ax.locator_params(axis="x", nbins=4)
    if is_rate and abs(differences).max() > 5:
        # One scheme far off would otherwise squeeze the rest into a line.
        ax.set_xscale("symlog", linthresh=1)
        ax.set_xlim(1.4 * min(differences.min(), -0.5), 1.4 * max(differences.max(), 0.5))
        ticks = [sign * size for size in (1, 10, 100) for sign in (-1, 1)]
        shown = [0, *(tick for tick in ticks if ax.get_xlim()[0] <= tick <= ax.get_xlim()[1])]
        ax.set_xticks(shown, [str(tick).replace("-", "−") for tick in shown])
        label += ", log. beyond ±1"
    ax.set_xlabel(label)
    legend_below(ax, legend_columns(view.schemes, 4))
    finish(ax, view, f"Left of the line is better than {label_of(view.control, view)}.")


def critical_difference(view: BagView, ax: "Axes") -> None:
    labels = [view.names(name) for name in view.comparison.names]
    ranking(view.comparison, labels, ax, plain(view.names.title(view.key), 99))
