"""One look for all figures. Shape and pattern carry what colour does, so grey loses nothing."""

import textwrap
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

from weka_gudel.core.arrays import Floats
from weka_gudel.report.text import harmless, number, shortened
from weka_gudel.results.names import ROOM
from weka_gudel.stats.views import BagView

INK, FAINT, ACCENT = "#222222", "#dddddd", "#0072b2"
_LEGEND_CHARACTERS, _TITLE_CHARACTERS = 44, 50


class Look(NamedTuple):
    colour: str
    marker: str
    hatch: str

    def hollow(self, size: float) -> dict[str, Any]:
        """Hollow marks, so that several which fall on one spot can all be seen."""
        return {"color": self.colour, "marker": self.marker, "ms": size, "fillstyle": "none"}


# Mostly Okabe and Ito's colours, which stay apart under colour blindness.
LOOKS = (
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


def legend_columns(labels: Iterable[str], most: int) -> int:
    longest = min(ROOM, max(map(len, labels)))
    return max(1, min(most, _LEGEND_CHARACTERS // (longest + 5)))


def plain(name: str, room: int = 28) -> str:
    """A user's name as a label. Matplotlib would read $...$ as mathematics."""
    return shortened(harmless(name), room).replace("$", r"\$")


def titled(ax: Axes, *texts: str) -> None:
    """The title ends with the Axes, and may begin above its labels."""
    lines = [line for text in texts for line in textwrap.wrap(text, _TITLE_CHARACTERS)]
    has_labels = bool(len(ax.get_yticks()))
    ax.set_title("\n".join(lines), loc="right" if has_labels else "left", fontsize=10, ma="left")
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)


def legend_below(ax: Axes, columns: int, **options: Any) -> None:
    """At a fixed distance under the axis's label, however tall the Axes is."""
    below = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-38, units="points")
    ax.legend(
        loc="upper right",
        bbox_to_anchor=(1, 0),
        borderaxespad=0,
        bbox_transform=below,
        ncols=columns,
        frameon=False,
        fontsize=10,
        columnspacing=1,
        handletextpad=0.4,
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
        figures = [number(value, f"+{form}" if step in (1, 2) else form) for value in change]
        ax.bar_label(bars, [text.replace("-", "−") for text in figures], padding=3, fontsize=10)
    ax.set_yticks(places, labels)
    ax.set_ylim(len(places) - 0.5, -0.5)
    shown = np.nan_to_num(ends)
    ax.set_xlim(min(0, shown.min()), 1.3 * shown.max() or 1)
    ax.tick_params(axis="y", length=0)
    legend_below(ax, 2)


def unit_of(view: BagView) -> str:
    unit = "% of rows" if view.loss.is_rate else f"{view.loss.name} loss"
    unit = "squared loss / variance" if view.is_relative else unit
    return f"mean {unit}" if len(view.datasets) > 1 else unit
