"""The figure of bias, variance and diversity."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from weka_gudel.report.figures.style import WIDTH_INCHES, plain, waterfall


def size(rows: Sequence[Any]) -> tuple[float, float]:
    return WIDTH_INCHES, 1.3 + 0.85 * len(rows)


def bvd(rows: Sequence[Any], ax: Axes) -> None:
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
