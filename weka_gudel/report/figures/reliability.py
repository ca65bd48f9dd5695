"""The reliability diagram: how often a result is right, by how sure it is."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from weka_gudel.core.arrays import Floats
from weka_gudel.report.figures.style import FAINT, LOOKS, WIDTH_INCHES, legend_below, plain, titled

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def size(results: int) -> tuple[float, float]:
    return WIDTH_INCHES, 4.2 + 0.22 * results


def diagram(tallies: Mapping[str, Floats], ax: "Axes") -> None:
    """Each result's `core.metrics.reliability`, summed over its folds."""
    ax.plot([0, 1], [0, 1], color="#777777", linestyle=":")
    for (name, (weight, sureness, right)), look in zip(tallies.items(), LOOKS, strict=False):
        used = weight > 0
        points = sureness[used] / weight[used], right[used] / weight[used]
        ax.plot(*points, color=look.colour, linewidth=1)
        sizes = 12 + 150 * weight[used] / weight.sum()
        ax.scatter(*points, sizes, look.colour, marker=look.marker, label=f" {plain(name, 40)}")
    ax.set_xlabel("probability of the likeliest class")
    ax.set_ylabel("how often that class is right")
    ax.grid(color=FAINT)
    legend_below(ax, 1)
    titled(ax, "Below the dotted line is too sure. Larger marks stand for more rows.")
