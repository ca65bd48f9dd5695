"""Loss, member loss and diversity along a swept setting."""

from typing import TYPE_CHECKING, NamedTuple

from weka_gudel.errors import one_of
from weka_gudel.report.figures.style import (
    MOST_PANELS,
    PANEL_INCHES,
    WIDTH_INCHES,
    along,
    legend_below,
    panels,
    plain,
    titled,
)
from weka_gudel.report.figures.terms import unit_of
from weka_gudel.report.listings import sweep_title
from weka_gudel.stats.views import BagView

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TERMS = {"loss": "loss", "member loss": "member_loss", "diversity": "diversity"}


class Panel(NamedTuple):
    """Views that differ only in the value of one `name`."""

    name: str
    views: list[BagView]


def panels_of(series: list[list[BagView]], name: str | None = None) -> list[Panel]:
    """A panel for each learner's largest bag. By default a grid runs along its first name."""
    largest: dict[object, list[BagView]] = {}
    for views in sorted(series, key=lambda views: -(views[0].key.members or 0)):
        largest.setdefault(
            (*(one.template for one in views[0].key.model.swept), views[0].key.model.use), views
        )
    found: dict[object, Panel] = {}
    for number, views in enumerate(largest.values()):
        used = [n for n in views[0].study.swept() if n in dict(views[0].key.model.setting)]
        for view in views if name in (None, *used) else ():
            others = tuple(pair for pair in view.key.model.setting if pair[0] != (name or used[0]))
            found.setdefault((number, others), Panel(name or used[0], [])).views.append(view)
    return list(found.values())


def size(found: list[Panel]) -> tuple[float, float]:
    return WIDTH_INCHES, 0.7 + PANEL_INCHES * min(len(found), MOST_PANELS)


def sweep(found: list[Panel], ax: "Axes", scheme: str | None = None) -> None:
    drawn = list(panels(ax, min(len(found), MOST_PANELS)))
    for (name, views), panel in zip(found, drawn, strict=False):
        first = views[0]
        voted, terms, scale = first.usual, {"loss": "loss"}, first.loss.scale
        if not first.key.is_baseline:
            voted, terms = one_of("scheme", scheme or voted, first.schemes), _TERMS
        views = [view for view in views if voted in view.schemes]
        means = [(view.mean_terms(), view.schemes.index(voted)) for view in views]
        lines = {
            label: [scale * mean[term][place] for mean, place in means]
            for label, term in terms.items()
        }
        errors = {
            label: [scale * view.standard_error(voted, term) for view in views]
            for label, term in terms.items()
        }
        along(panel, name, [view.study.swept(view.key)[name] for view in views], lines, errors)
        panel.set_ylabel(unit_of(first))
        data = (
            first.names(first.datasets[0])
            if not first.datasets[1:]
            else f"{len(first.datasets)} data sets"
        )
        held = "".join(f", {n}={value}" for n, value in first.key.model.setting if n != name)
        more = f" The first {MOST_PANELS} of {len(found)} panels." * (
            len(found) > MOST_PANELS and panel is ax
        )
        titled(
            panel,
            f"{plain(f'{data}: {sweep_title(first, voted)}{held}', 99)}. Bars are one standard "
            f"error.{more}",
        )
    fullest = max(drawn, key=lambda panel: len(panel.containers))
    legend_below(panel, 3, handles=fullest.containers)
