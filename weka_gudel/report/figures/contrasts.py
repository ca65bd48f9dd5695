"""Figures that set the schemes against each other."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from weka_gudel.analysis import across
from weka_gudel.analysis.changes import changes_by_lead
from weka_gudel.analysis.views import BagView
from weka_gudel.report.comparisons import p_value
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

_LEAD_GROUPS = 5


def fixes_and_breaks(view: BagView, ax: Axes) -> None:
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
            label=label_of(scheme),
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
    ax.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{abs(round(value, 9)):g}"))
    ax.set_xlabel("the democratic winner's lead, in votes")
    ax.set_ylabel("← broken    % of rows    fixed →")
    ax.grid(axis="y", color=FAINT)
    legend_below(ax, legend_columns(view.schemes, 4))
    note = f"Against {label_of(view.control)} voting."
    finish(ax, view, note if changes.any() else f"{note} No row differs.")


def against_control(view: BagView, ax: Axes) -> None:
    comparison = view.comparison
    is_rate = view.loss.is_rate
    differences = view.loss.scale * (comparison.losses[:, 1:] - comparison.losses[:, :1])
    order = differences[:, 0].argsort(kind="stable")
    places = np.arange(len(order))
    offsets = np.linspace(-0.27, 0.27, differences.shape[1] + 2)[1:-1] * 1.5
    for scheme, own, offset in zip(comparison.names[1:], differences.T, offsets, strict=True):
        ax.plot(
            own[order],
            places + offset,
            linestyle="",
            label=label_of(scheme),
            **marks(scheme, view, 5.5),
        )
    for place in places[::2]:
        ax.axhspan(place - 0.5, place + 0.5, color="#f2f2f2", zorder=0)
    ax.axvline(0, color=INK, linewidth=1)
    ax.set_yticks(places, [plain(comparison.datasets[row], 20) for row in order], fontsize=8.5)
    ax.set_ylim(len(order) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    label = f"loss less {label_of(view.control)} voting's"
    if is_rate:
        label += ", in points of error"
    if is_rate and abs(differences).max() > 5:
        # One scheme far off would otherwise squeeze the rest into a line.
        ax.set_xscale("symlog", linthresh=1)
        ax.set_xlim(1.4 * min(differences.min(), -0.5), 1.4 * max(differences.max(), 0.5))
        ticks = [sign * size for size in (1, 3, 10, 30, 100) for sign in (-1, 1)]
        shown = [0, *(tick for tick in ticks if ax.get_xlim()[0] <= tick <= ax.get_xlim()[1])]
        ax.set_xticks(shown, [str(tick).replace("-", "−") for tick in shown])
        label += " (log. beyond ±1)"
    ax.set_xlabel(label)
    legend_below(ax, legend_columns(view.schemes, 4), handletextpad=0.1)
    finish(ax, view, "Left of the line is better.")


def critical_difference(view: BagView, ax: Axes) -> None:
    import pandas as pd
    from scikit_posthocs import critical_difference_diagram

    comparison = view.comparison
    # Two long names may be cut to one label. Spaces keep them apart.
    labels = list(map(label_of, comparison.names))
    names = [label + " " * labels[:place].count(label) for place, label in enumerate(labels)]
    critical_difference_diagram(
        dict(zip(names, across.mean_ranks(comparison.losses), strict=True)),
        pd.DataFrame(across.nemenyi(comparison.losses), names, names),
        ax=ax,
        color_palette=dict.fromkeys(names, INK),
        label_fmt_left="{label} ({rank:.2f}) ",
        label_fmt_right=" ({rank:.2f}) {label}",
        label_props={"fontsize": 9},
        elbow_props={"linewidth": 0.9},
        marker_props={"s": 14},
        crossbar_props={"linewidth": 3.5, "color": INK},
    )
    ax.set_xlim(0.9, len(comparison.names) + 0.1)
    ax.set_xticks(range(1, len(comparison.names) + 1))
    ax.set_yticks([])
    distance = across.critical_difference(*comparison.losses.shape)
    note = f"Mean rank; a bar joins those within {distance:.2f} (Nemenyi). "
    finish(ax, view, note + f"Friedman's p is {p_value(comparison.friedman_p)}.")
    ax.spines["top"].set_visible(True)
