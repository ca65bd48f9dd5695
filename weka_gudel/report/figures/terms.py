"""Figures of the decomposition, all on the basis of beliefs, which the schemes share."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from weka_gudel.analysis.panel import Panel
from weka_gudel.core.arrays import Floats
from weka_gudel.report.figures.style import FAINT, INK, finish, legend_below, marks
from weka_gudel.report.text import counted, number

BASIS = "beliefs"


def decomposition(panel: Panel, ax: Axes) -> None:
    """A waterfall for each scheme, from member loss down to the ensemble's loss."""
    terms = {name: 100 * values.mean(axis=0) for name, values in panel.terms(BASIS).items()}
    members, good, bad = terms["member_loss"], terms["good_diversity"], terms["bad_diversity"]
    steps: tuple[tuple[str, Floats, Floats, str, dict[str, Any]], ...] = (
        ("member loss", 0 * members, members, "", {"color": "#bbbbbb"}),
        ("less good diversity", members - good, good, "−", {"color": "#56b4e9", "hatch": "////"}),
        ("plus bad diversity", members - good, bad, "+", {"color": "#e69f00", "hatch": "xxxx"}),
        ("loss", 0 * members, terms["loss"], "", {"color": INK}),
    )
    places = np.arange(len(panel.schemes))
    for step, (label, start, length, sign, look) in enumerate(steps):
        bars = ax.barh(places + 0.21 * (step - 1.5), length, 0.19, start, label=label, **look)
        figures = [sign + number(value, ".2f") for value in length]
        ax.bar_label(bars, figures, padding=3, fontsize=8)
    ax.set_yticks(places, list(panel.schemes))
    ax.set_ylim(len(places) - 0.5, -0.5)
    ax.set_xlim(0, 1.13 * np.nanmax([1, *members, *terms["loss"]]))
    ax.set_xlabel("% of rows" + ", mean over data sets" * (len(panel.series) > 1))
    ax.tick_params(axis="y", length=0)
    legend_below(ax, 2)
    finish(ax, panel)


def diversity_plane(panel: Panel, ax: Axes) -> None:
    terms = panel.terms(BASIS)
    right, wrong = terms["diversity_when_right"], terms["diversity_when_wrong"]
    for index, scheme in enumerate(panel.schemes):
        look = marks(scheme, 9 if len(panel.series) == 1 else 6)
        ax.plot(right[:, index], wrong[:, index], linestyle="", label=scheme, clip_on=False, **look)
    ax.margins(0.1)
    ax.locator_params(nbins=6)
    ax.ticklabel_format(useOffset=False)
    ax.set_xlabel(r"$\bar D_T$, diversity where the ensemble is right")
    ax.set_ylabel(r"$\bar D_F$, where it is wrong")
    ax.grid(color=FAINT)
    legend_below(ax, 3)
    undefined = int(np.isnan(right + wrong).sum())
    finish(ax, panel, f"Undefined, and not shown: {counted(undefined, 'point')}." * bool(undefined))


def curves(panel: Panel, ax: Axes) -> None:
    sizes, handles = np.arange(1, panel.members + 1), []
    gap = max(1, panel.members // 10)
    for index, (scheme, terms) in enumerate(panel.curves(BASIS).items()):
        # Staggered markers keep lines that coincide apart.
        look = marks(scheme, 6)
        look.update(markevery=(index % gap, gap), linewidth=1.2)
        handles += ax.plot(sizes, 100 * terms["loss"], label=scheme, **look)
        ax.plot(sizes, 100 * terms["diversity"], linestyle=":", **look)
    handles.append(Line2D([], [], color="#777777", label="loss"))
    handles.append(Line2D([], [], color="#777777", linestyle=":", label="diversity"))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel("members in the bag")
    ax.set_ylabel("%" + ", mean over data sets" * (len(panel.series) > 1))
    ax.grid(axis="y", color=FAINT)
    legend_below(ax, 4, handles=handles)
    finish(ax, panel)
