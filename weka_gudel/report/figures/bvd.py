"""The figure of bias, variance and diversity."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from weka_gudel.report.figures.style import (
    MOST_PANELS,
    PANEL_INCHES,
    WIDTH_INCHES,
    along,
    legend_below,
    panels,
    plain,
    titled,
    waterfall,
)
from weka_gudel.report.listings import bvd_series, bvd_title

_LINES = {
    "loss": "loss",
    "bias": "bias",
    "variance": "variance_effect",
    "diversity": "diversity_effect",
}


def size(rows: Sequence[Any], columns: Sequence[str]) -> tuple[float, float]:
    if found := _panels(rows, columns):
        return WIDTH_INCHES, 0.9 + PANEL_INCHES * len(found)
    return WIDTH_INCHES, 1.3 + 0.85 * len(rows)


def bvd(rows: Sequence[Any], columns: Sequence[str], ax: Axes) -> None:
    """Along a sweep or the sizes, if there is either."""
    if not (found := _panels(rows, columns)):
        _waterfall(rows, ax)
        return
    for (axis, title, alike), panel in zip(found, panels(ax, len(found)), strict=False):
        lines = {label: [row[term] for row in alike] for label, term in _LINES.items()}
        along(panel, axis, [row[axis] for row in alike], lines)
        panel.set_ylabel("expected loss")
        titled(panel, f"{plain(title, 99)}. Loss = bias + variance − diversity.")
    legend_below(panel, 2)


def _panels(rows: Sequence[Any], columns: Sequence[str]) -> list[tuple[str, str, list[Any]]]:
    """The axis, the title and the rows of each, under Weka's scheme if that was run."""
    found: dict[tuple[str, str, int], list[Any]] = {}
    for number, (axes, alike) in enumerate(bvd_series(rows, columns)):
        axis = next((axis for axis in axes if axis != "members"), next(iter(axes), ""))
        schemes = [str(row["scheme"]) for row in alike]
        scheme = "probabilistic" if "probabilistic" in schemes else schemes[0]
        for row in (row for row in alike if axis and str(row["scheme"]) == scheme):
            held = [f"{other}={row[other]}" for other in axes if other != axis]
            held += [f"{scheme} voting"] * isinstance(row["scheme"], str)
            found.setdefault((axis, ", ".join([bvd_title(alike), *held]), number), []).append(row)
    return [(axis, title, alike) for (axis, title, _), alike in found.items()][:MOST_PANELS]


def _waterfall(rows: Sequence[Any], ax: Axes) -> None:
    bias, variance, diversity = (
        np.array([row[term] for row in rows])
        for term in ("bias", "variance_effect", "diversity_effect")
    )
    keys = ("dataset", "learner", "scheme")
    labels = ["\n".join(plain(row[k], 16) for k in keys if isinstance(row[k], str)) for row in rows]
    changes = {"plus variance effect": variance, "less diversity effect": -diversity}
    waterfall(ax, labels, {"bias": bias, **changes}, ".4f")
    ax.set_xlabel("expected loss")
    ax.spines[["top", "right"]].set_visible(False)
