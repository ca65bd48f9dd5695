"""Figures of the decomposition, all on the basis of beliefs, which the schemes share."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from weka_gudel.analysis.panel import Panel
from weka_gudel.core.diversity import independent_error as binomial_error
from weka_gudel.core.losses import ZERO_ONE
from weka_gudel.report.figures.style import FAINT, INK, finish, legend_below, marks, waterfall
from weka_gudel.report.text import counted, loss_column

BASIS = "beliefs"


def decomposition(panel: Panel, ax: Axes) -> None:
    """A waterfall for each scheme, from member loss down to the ensemble's loss."""
    loss = loss_column(panel.loss_function)
    terms = {name: loss.scale * values.mean(axis=0) for name, values in panel.terms(BASIS).items()}
    steps = {
        "member loss": terms["member_loss"],
        "less good diversity": -terms["good_diversity"],
        "plus bad diversity": terms["bad_diversity"],
    }
    waterfall(ax, list(panel.schemes), steps, loss.form)
    ax.set_xlabel(_unit(panel))
    finish(ax, panel, _basis(panel))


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
    note = f" Undefined, and not shown: {counted(undefined, 'point')}." * bool(undefined)
    finish(ax, panel, _basis(panel) + note)


def curves(panel: Panel, ax: Axes) -> None:
    sizes, handles = np.arange(1, panel.size + 1), []
    scale = loss_column(panel.loss_function).scale
    gap = max(1, panel.size // 10)
    for index, (scheme, terms) in enumerate(panel.curves(BASIS).items()):
        # Staggered markers keep lines that coincide apart.
        look = marks(scheme, 6)
        look.update(markevery=(index % gap, gap), linewidth=1.2)
        handles += ax.plot(sizes, scale * terms["loss"], label=scheme, **look)
        ax.plot(sizes, scale * terms["diversity"], linestyle=":", **look)
    handles.append(Line2D([], [], color="#777777", label="loss"))
    handles.append(Line2D([], [], color="#777777", linestyle=":", label="diversity"))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel("members in the bag")
    ax.set_ylabel(_unit(panel))
    ax.grid(axis="y", color=FAINT)
    legend_below(ax, 4, handles=handles)
    finish(ax, panel, _basis(panel))


def independent_error(panel: Panel, ax: Axes) -> None:
    """Democratic vote shares make the member loss the members' plain error."""
    terms, index = panel.terms("votes"), list(panel.schemes).index("democratic")
    members, loss = terms["member_loss"][:, index], terms["loss"][:, index]
    rates = np.linspace(0, max(0.5, 1.05 * np.nanmax([0, *members])), 101).clip(max=1)
    is_bound = any(len(series.dataset.classes) > 2 for series in panel.series)
    label = "independent members" + " (an upper bound beyond two classes)" * is_bound
    ax.plot(
        100 * rates, [100 * binomial_error(panel.size, rate) for rate in rates], INK, label=label
    )
    ax.plot(100 * rates, 100 * rates, color="#777777", linestyle=":", label="identical members")
    ax.plot(
        100 * members, 100 * loss, "s", color="#0072b2", label="this bag, voting democratically"
    )
    ax.set_xlabel("the members' error, %")
    ax.set_ylabel("the ensemble's error, %")
    ax.grid(color=FAINT)
    legend_below(ax, 1)
    finish(ax, panel)


def _unit(panel: Panel) -> str:
    unit = "% of rows" if panel.loss_function == ZERO_ONE else f"{panel.loss_function} loss"
    return unit + ", mean over data sets" * (len(panel.series) > 1)


def _basis(panel: Panel) -> str:
    return f"Basis {BASIS}." * bool(panel.ties)
