"""The figure of the columns' importance."""

import numpy as np
from matplotlib.axes import Axes

from weka_gudel.core.losses import Loss
from weka_gudel.model.importance import Importance
from weka_gudel.report.figures.style import ACCENT, FAINT, INK, WIDTH_INCHES, plain, titled
from weka_gudel.report.fitted import rise_in

_MOST_SHOWN = 25


def size(found: list[Importance]) -> tuple[float, float]:
    return WIDTH_INCHES, 1.2 + 0.24 * min(len(found), _MOST_SHOWN)


def importance(found: list[Importance], loss: Loss, ax: Axes) -> None:
    shown = found[:_MOST_SHOWN]
    middle, low, high = np.array([row[1:] for row in shown]).T * loss.scale
    ax.errorbar(
        middle, range(len(shown)), xerr=[middle - low, high - middle], fmt="o", color=ACCENT
    )
    ax.axvline(0, color=INK, linewidth=1)
    ax.set_yticks(range(len(shown)), [plain(row.column, 22) for row in shown])
    ax.set_ylim(len(shown) - 0.5, -0.5)
    ax.set_xlabel(rise_in(loss).rstrip(","))
    ax.grid(axis="x", color=FAINT)
    first = f"The first {len(shown)} of {len(found)}. " if len(shown) < len(found) else ""
    titled(ax, f"{first}Each column shuffled, with 95% intervals")
