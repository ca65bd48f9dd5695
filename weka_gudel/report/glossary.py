"""What the page says of each column, scheme and weighting. Each rule brings its own words."""

from collections.abc import Iterable

from weka_gudel.combiners.registry import LEARNED
from weka_gudel.core.losses import Loss
from weka_gudel.core.metrics import Metric
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.core.ties import TIE_RULES
from weka_gudel.core.weights import WEIGHTINGS
from weka_gudel.spec.keys import Voting
from weka_gudel.spec.names import Names

Entries = list[tuple[str, str]]

OF_BASES = {
    "votes": "The basis is votes: each scheme measures the members by its own vote shares, so "
    "member loss differs from scheme to scheme. --basis beliefs gives them all the same one.",
    "beliefs": "The basis is beliefs: all schemes measure the members by their probabilities, so "
    "they share a member loss, and differ only in diversity.",
}


def of_loss(loss: Loss) -> Entries:
    return [(loss.heading, f"{loss.meaning}; less is better")]


def of_terms(loss: Loss) -> Entries:
    if not loss.has_schemes:
        return [
            *of_loss(loss),
            ("member loss", "the mean loss of a single member"),
            ("-good", "diversity: what combining the members takes off that"),
            ("+bad", "what combining adds, which under this loss is nothing"),
        ]
    entries = [
        *of_loss(loss),
        ("ties%", "the rows on which the tie rule had to decide"),
        ("member loss", "the loss if one vote were drawn at random"),
        ("-good", "good diversity: worse votes that were outvoted"),
        ("+bad", "bad diversity: better votes that were outvoted"),
    ]
    dissent = ("D_T, D_F", "the dissent on the rows that the ensemble gets right, and wrong")
    return [*entries, dissent] if loss.is_rate else entries


def of_voting(votings: list[Voting], loss: Loss, names: Names) -> Entries:
    schemes, weightings, rules = {}, {}, dict[str, str]()
    for voting in votings:
        scheme, weighting, ties = voting
        rule = SCHEMES.get(str(scheme)) or LEARNED.get(str(scheme))
        schemes[names.scheme(voting)] = loss.divergence.meaning if loss.divergence else _said(rule)
        known = WEIGHTINGS.get(weighting)
        weightings[f"{names(weighting)} weights"] = _said(known and known.weigh)
        rules |= {f"ties {ties}": _said(TIE_RULES[ties])} if ties else {}
    return [*schemes.items(), *weightings.items(), *rules.items()]


def of_metrics(metrics: Iterable[Metric]) -> Entries:
    return [(m.name, m.meaning + ("" if m.more_is_better else "; less is better")) for m in metrics]


def _said(rule: object) -> str:
    """The first sentence of its docstring."""
    text = "your own code" if rule is None else " ".join((rule.__doc__ or "").split())
    return text[:1].lower() + f"{text} ".partition(". ")[0][1:].strip()
