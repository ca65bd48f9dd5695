"""One look for all figures. Shape and pattern carry what colour does, so grey loses nothing."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.report.text import harmless, number, shortened
from weka_gudel.results.names import ROOM
from weka_gudel.stats.views import BagView

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# No text is smaller than 10 pt, which at this width is 11 px on a phone.
WIDTH_INCHES = 4.4
INK, FAINT, ACCENT = "#222222", "#dddddd", "#0072b2"
_LEGEND_CHARACTERS, _TITLE_CHARACTERS, _TICK_CHARACTERS = 44, 50, 36
LINE_STYLES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)))
MOST_PANELS, PANEL_INCHES = 6, 2.9


class Look(NamedTuple):
    colour: str
    marker: str
    hatch: str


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


def look_of(scheme: str, view: BagView) -> Look:
    """A built-in scheme always looks the same. Others get the looks that are left, then blends."""
    places = {name: place for place, name in enumerate(SCHEMES) if name in view.schemes}
    left = (place for place in count() if place not in places.values())
    others = [name for name in view.schemes if name not in places]
    turn, place = divmod((places | dict(zip(others, left, strict=False)))[scheme], len(LOOKS))
    shifted = LOOKS[(place + 2 * turn) % len(LOOKS)]
    return shifted._replace(colour=LOOKS[place].colour)


def marks(scheme: str, view: BagView, size: float) -> dict[str, Any]:
    """Hollow, so that schemes which fall on one spot can all be seen."""
    look = look_of(scheme, view)
    return {"color": look.colour, "marker": look.marker, "markersize": size, "fillstyle": "none"}


def label_of(scheme: str, view: BagView) -> str:
    """Matplotlib leaves a label that begins with an underscore out of the legend."""
    label = plain(view.names(scheme))
    return f" {label}" if label.startswith("_") else label


def legend_columns(labels: Iterable[str], most: int) -> int:
    longest = min(ROOM, max(map(len, labels)))
    return max(1, min(most, _LEGEND_CHARACTERS // (longest + 5)))


def plain(name: str, room: int = 28) -> str:
    """A user's name as a label. Matplotlib would read $...$ as mathematics."""
    return shortened(harmless(name), room).replace("$", r"\$")


def finish(ax: "Axes", view: BagView, note: str = "") -> None:
    """Say under which settings the figure holds, and take away what does not inform."""
    names, count = view.names, len(view.datasets)
    data = names(view.datasets[0]) if count == 1 else f"{count} data sets"
    titled(ax, f"{plain(f'{data}: {names.title(view.key)}', 99)}. {note}")


def titled(ax: "Axes", *texts: str) -> None:
    """The title ends with the Axes, and may begin above its labels."""
    lines = [line for text in texts for line in textwrap.wrap(text, _TITLE_CHARACTERS)]
    has_labels = bool(len(ax.get_yticks()))
    ax.set_title("\n".join(lines), loc="right" if has_labels else "left", fontsize=10, ma="left")
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)


def panels(ax: "Axes", count: int) -> list["Axes"]:
    """The Axes, and more below it in the same room."""
    figure, room = ax.get_figure(), ax.get_subplotspec()
    if count == 1 or figure is None or room is None:
        return [ax]
    rows = room.subgridspec(count, 1)
    ax.set_subplotspec(rows[0])
    return [ax, *(figure.add_subplot(rows[row]) for row in range(1, count))]


def along(
    ax: "Axes",
    name: str,
    values: Sequence[Any],
    lines: Mapping[str, Sequence[float]],
    errors: Mapping[str, Sequence[float]] = {},
) -> None:
    """Lines over the values of a setting, which stand at equal steps, and in order if numbers."""
    order = list(range(len(values)))
    if not any(isinstance(value, str) for value in values):
        order.sort(key=values.__getitem__)
    for (label, figures), look, style in zip(lines.items(), LOOKS, LINE_STYLES, strict=False):
        spread = np.nan_to_num(errors[label])[order] if errors else None
        marked: dict[str, Any] = {
            "color": look.colour,
            "marker": look.marker,
            "linestyle": style,
            "capsize": 2,
        }
        ax.errorbar(range(len(order)), np.array(figures)[order], spread, label=label, **marked)
    texts = [
        plain(values[n] if isinstance(values[n], str) else f"{values[n]:g}", 12) for n in order
    ]
    step = -(-len(texts) * (max(map(len, texts)) + 1) // _TICK_CHARACTERS)
    ax.set_xticks(range(0, len(texts), step), texts[::step])
    ax.set_xlabel(plain(name))
    ax.grid(axis="y", color=FAINT)


def legend_below(ax: "Axes", columns: int, **options: Any) -> None:
    """At a fixed distance under the axis's label, however tall the Axes is."""
    from matplotlib.transforms import offset_copy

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


def waterfall(ax: "Axes", labels: list[str], steps: dict[str, Floats], form: str) -> None:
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
