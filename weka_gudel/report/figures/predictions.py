"""A numeric target's predicted values against its true ones."""

from typing import TYPE_CHECKING

import numpy as np

from weka_gudel.core.arrays import is_labelled
from weka_gudel.report.figures.style import ACCENT, FAINT, INK, WIDTH_INCHES, plain, titled
from weka_gudel.results.names import Names
from weka_gudel.results.study import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIZE = WIDTH_INCHES, 4.6
_MOST_POINTS = 1500


def predicted(result: Result, names: Names, ax: "Axes") -> None:
    """Draw the first run's predictions against the true values."""
    records = result.first(1).records
    true = np.concatenate([record.test.labels for record in records])
    numbers = np.concatenate([result.predicted(record) for record in records])
    # Evenly over the true values, so that both ends are there.
    order = true.argsort(kind="stable")[: is_labelled(true).sum()]
    shown = order[np.linspace(0, len(order) - 1, min(len(order), _MOST_POINTS)).astype(int)]
    ax.plot(true[shown], numbers[shown], "o", color=ACCENT, markersize=3, alpha=0.5, mew=0)
    ax.axline((true[shown[0]],) * 2, slope=1, color=INK, linewidth=1)
    ax.set_xlabel("true")
    ax.set_ylabel("predicted")
    ax.locator_params(nbins=5)
    ax.grid(color=FAINT)
    part = f" {len(shown):,} of {len(order):,} rows." if len(shown) < len(order) else ""
    titled(ax, plain(f"{names(result.dataset.name)}: {names.of(result.key)}.", 99) + part)
