"""What a reader may conclude about the schemes of one bag. Each number is one of its table's."""

from itertools import chain, repeat

import numpy as np

from weka_gudel.core.arrays import ratio
from weka_gudel.report.text import Cells, joined, number, term_columns
from weka_gudel.spec.names import Names
from weka_gudel.stats.across import FEWEST_DATASETS
from weka_gudel.stats.comparison import BETTER, WORSE
from weka_gudel.stats.views import BagView
from weka_gudel.stats.within import SIGNIFICANCE

_MANY_TIES = 0.2


def remarks_on(view: BagView, names: Names) -> list[str]:
    if 1 < len(view.datasets) < FEWEST_DATASETS:  # Those have a table each, and no joint test.
        return []
    terms = view.mean_terms()
    said = [
        f"{names(scheme)} voting ties on {100 * rate:.1f}% of rows, so the tie rule matters."
        for scheme, rate in zip(view.schemes, terms["tie_rate"], strict=True)
        if rate >= _MANY_TIES
    ]
    said += _apart(view, names) if len(view.schemes) > 1 else []
    openings = chain([f"With {names.bag(view.key)},"], repeat("With the same bag,"))
    return [f"{opening} {sentence}" for opening, sentence in zip(openings, said, strict=False)]


def trust_cells(view: BagView, names: Names) -> Cells:
    """How far the bag's stack trusts each learner, as the mean over the data sets and folds."""
    if not (found := [result for row in view.results for result in row if len(result.trust)]):
        return []
    bags = map(names, view.study.manifest.bags_of(view.key.model))
    trust = np.mean([stack.trust for stack in found], axis=0)
    rows = zip(bags, trust, ratio(trust, trust.sum()), strict=True)
    return [
        ["the stack's bags", "trust", "share%"],
        *([bag, number(beta, ".2f"), number(share, ".0f", 100)] for bag, beta, share in rows),
    ]


def _apart(view: BagView, names: Names) -> list[str]:
    """Only a difference that a test shows is explained. The rest is noise."""
    marks = _marks(view)
    said = []
    for side, mark in (("better", BETTER), ("worse", WORSE)):
        if found := [scheme for scheme in view.schemes if marks.get(scheme) == mark]:
            losses = dict(zip(view.schemes, view.mean_terms()["loss"], strict=True))
            furthest = max(found, key=lambda scheme: abs(losses[scheme] - losses[view.control]))
            said.append(
                f"{joined(list(map(names, found)))} voting "
                f"{'is' if len(found) == 1 else 'are'} {side} than {names(view.control)}. "
                f"{_reason(view, furthest, names)}"
            )
    return said


def _marks(view: BagView) -> dict[str, str]:
    comparison = view.comparison
    if not comparison.datasets:
        return {}
    if len(view.datasets) == 1:
        places = enumerate(comparison.names)
        return {name: comparison.mark(view.datasets[0], n, by_holm=True) for n, name in places}
    return {
        name: BETTER if float(str(row["effect"])) < 0 else WORSE
        for name, row in zip(comparison.names, comparison.rows, strict=True)
        if float(row["p_holm"] or 1) < SIGNIFICANCE
    }


def _reason(view: BagView, scheme: str, names: Names) -> str:
    terms, shown = view.mean_terms(), term_columns(view.loss)[2]
    place, control = (view.schemes.index(name) for name in (scheme, view.control))
    members, good, bad = (
        f"{shown.shown(terms[term][place])} against {shown.shown(terms[term][control])}"
        for term in ("member_loss", "good_diversity", "bad_diversity")
    )
    start = "From the same beliefs," if view.basis == "beliefs" else "On the basis of votes,"
    loss = "" if view.basis == "beliefs" else f"a member loss of {members}, "
    return f"{start} {names(scheme)} has {loss}good diversity of {good}, and bad of {bad}."
