"""One look for all figures. Shape and pattern carry what colour does, so grey loses nothing."""

import textwrap
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from weka_gudel.analysis.panel import Panel
from weka_gudel.core.arrays import Floats
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.report.text import harmless, number, shortened

WIDTH_INCHES = 6.4
INK, FAINT = "#222222", "#dddddd"


class Look(NamedTuple):
    colour: str
    marker: str
    hatch: str


# Mostly Okabe and Ito's colours, which stay apart under colour blindness.
_LOOKS = (
    Look("#000000", "o", ""),
    Look("#0072b2", "s", ""),
    Look("#d55e00", "^", "/////"),
    Look("#009e73", "D", "xxxx"),
    Look("#cc79a7", "v", "...."),
    Look("#e69f00", "<", "\\\\\\\\"),
    Look("#56b4e9", ">", "----"),
    Look("#777777", "p", "++++"),
    Look("#882255", "*", "oo"),
)


def look_of(scheme: str) -> Look:
    return dict(zip(SCHEMES, _LOOKS, strict=True)).get(scheme, _LOOKS[0])


def marks(scheme: str, size: float) -> dict[str, Any]:
    """Hollow, so that schemes which fall on one spot can all be seen."""
    look = look_of(scheme)
    return {"color": look.colour, "marker": look.marker, "markersize": size, "fillstyle": "none"}


def plain(name: str, room: int = 28) -> str:
    """A user's name as a label. Matplotlib would read $...$ as mathematics."""
    return shortened(harmless(name), room).replace("$", r"\$")


def finish(ax: Axes, panel: Panel, note: str = "") -> None:
    """Say under which settings the figure holds, and take away what does not inform."""
    data = panel.datasets[0] if len(panel.datasets) == 1 else f"{len(panel.datasets)} data sets"
    title = (
        f"{plain(data)}: {plain(panel.bag, 34)}, {panel.weighting} weights"
        + f", ties {panel.ties}" * bool(panel.ties)
    )
    lines = [line for text in (title, note) for line in textwrap.wrap(text, 58)]
    ax.set_title("\n".join(lines), loc="left", fontsize=10)
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)


def legend_below(ax: Axes, columns: int, **options: Any) -> None:
    """At a fixed distance under the axis's label, however tall the Axes is."""
    below = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-38, units="points")
    ax.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=below,
        ncols=columns,
        frameon=False,
        fontsize=9,
        columnspacing=1.2,
        **options,
    )


def waterfall(ax: Axes, labels: list[str], steps: dict[str, Floats], form: str) -> None:
    """For each label a start and two signed changes, and the loss at which they end."""
    ends = np.cumsum(list(steps.values()), axis=0)
    starts = [0 * ends[0], ends[0], ends[1], 0 * ends[0]]
    fills = (("#bbbbbb", ""), ("#56b4e9", "////"), ("#e69f00", "xxxx"), (INK, ""))
    places = np.arange(len(labels))
    for step, (label, change) in enumerate([*steps.items(), ("loss", ends[-1])]):
        (colour, hatch), left = fills[step], np.minimum(starts[step], starts[step] + change)
        heights = places + 0.21 * (step - 1.5)
        bars = ax.barh(heights, abs(change), 0.19, left, label=label, color=colour, hatch=hatch)
        figures = [number(value, "+" * (step in (1, 2)) + form) for value in change]
        ax.bar_label(bars, [text.replace("-", "−") for text in figures], padding=3, fontsize=8)
    ax.set_yticks(places, labels)
    ax.set_ylim(len(places) - 0.5, -0.5)
    shown = np.nan_to_num(ends)
    ax.set_xlim(min(0, shown.min()), 1.16 * shown.max() or 1)
    ax.tick_params(axis="y", length=0)
    legend_below(ax, 2)
