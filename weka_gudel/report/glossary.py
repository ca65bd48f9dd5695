"""What the page says of each column, scheme and weighting. Each rule brings its own words."""

from collections.abc import Iterable

from weka_gudel.combiners.registry import LEARNED
from weka_gudel.core.losses import Loss
from weka_gudel.core.metrics import Metric
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.core.ties import TIE_RULES
from weka_gudel.core.weights import WEIGHTINGS
from weka_gudel.results.names import Names
from weka_gudel.spec.keys import Voting

Entries = list[tuple[str, str]]

OF_BASES = {
    "votes": "Each scheme counts the members' votes in its own way, so the same members have "
    "another member loss under each. --basis beliefs gives all schemes the same one.",
    "beliefs": "All schemes measure the members by their probabilities (--basis beliefs), so they "
    "share a member loss, and differ only in diversity.",
}


OF_BASELINES = "Baselines", "each is a model's own answer: a learner alone, or Weka's Bagging of it"
OF_SIZES = "10 x L", "a bag of ten members, each trained by the learner L on its own bootstrap"
OF_DATA = [
    ("rows", "all rows, with or without a class"),
    ("numeric columns", "the columns of numbers or dates, beside the class"),
    ("other columns", "the other columns beside the class"),
    ("missing %", "the values of those columns that are missing"),
    ("classes", "how many classes are declared"),
    ("commonest class %", "the rows that have the commonest class"),
]
OF_TRUST = (
    "Trust is the weight that the stack learned for a learner's bag, from rows that its members "
    "were not trained on. A bag with none adds nothing to the others, though it may be good alone. "
    "share% is its part of all the trust."
)
OF_RANKING = [
    (
        "mean rank",
        "the result's place on a data set, where 1 is best, as a mean over the data sets",
    ),
    ("wins/draws/losses", "the data sets on which it is better than the control, equal, and worse"),
    ("typical difference", "its difference from the control on a typical data set"),
    ("against the best", "what the verdict says of it, if it tested it"),
]
OF_BVD = [
    ("loss", "the ensemble's mean loss over the trials"),
    ("= bias", "the loss of a member's usual answer over the trials"),
    ("+ variance effect", "what it costs that a member's answer varies with the training rows"),
    ("- diversity effect", "what combining the members takes off"),
]


def of_verdict(heading: str, gap: str, loss: Loss) -> Entries:
    meaning = dict(of_loss(loss)).get(heading) or "the loss, as the note above says"
    return [
        (heading, meaning),
        (gap, "how much worse a candidate did than the first"),
        ("finding", "what a test of that gap shows"),
        ("worse", "a test shows that the gap is more than chance"),
        ("too close to call", "the gap may be chance"),
    ]


def of_loss(loss: Loss) -> Entries:
    root = ("RMSE", "the root of the mean squared error, in the target's units; less is better")
    return [*[root] * loss.is_for_numbers, (loss.heading, f"{loss.meaning}; less is better")]


def of_terms(loss: Loss) -> Entries:
    if not loss.has_schemes:
        return [
            *of_loss(loss),
            ("member loss", "the mean loss of a single member"),
            ("mended (−good)", "diversity: what combining the members takes off that"),
            ("spoiled (+bad)", "what combining adds, which for a mean is nothing"),
        ]
    entries = [
        *of_loss(loss),
        ("ties %", "the rows on which the tie rule had to decide"),
        ("member loss", "the members' loss before voting: that of one vote drawn at random"),
        ("mended (−good)", "good diversity: what voting takes off that, by outvoting worse votes"),
        ("spoiled (+bad)", "bad diversity: what voting adds, by outvoting better votes"),
    ]
    dissent = "the dissent, which is the share of the vote that goes against the winning class,"
    if loss.is_rate:
        entries.append(
            ("dissent if right (D_T)", f"{dissent} on the rows that the ensemble gets right")
        )
        entries.append(("dissent if wrong (D_F)", "the same on the rows that it gets wrong"))
    return entries


def of_sweep(loss: Loss) -> Entries:
    return [
        *of_terms(loss),
        ("best scheme", "the one with the least loss at that value, under these weights"),
        (f"{loss.heading} of one model", "that of the learner alone"),
        (
            f"{loss.heading} of Bagging",
            "that of Weka's own answer. The next column is that of the vote in the title. If "
            "that is probabilistic, the two differ only in how ties fall",
        ),
    ]


def of_voting(votings: list[Voting], loss: Loss, names: Names) -> Entries:
    schemes, weightings, rules = {}, {}, dict[str, str]()
    for voting in votings:
        scheme, weighting, ties = voting
        rule = SCHEMES.get(str(scheme)) or LEARNED.get(str(scheme))
        is_mean = loss.divergence and scheme is None
        schemes[names.scheme(voting)] = (
            loss.divergence.meaning if loss.divergence and is_mean else _said(rule)
        )
        known = WEIGHTINGS.get(weighting)
        if scheme not in LEARNED:  # It learns its own.
            weightings[f"{names(weighting)} weights"] = _said(known and known.weigh)
        rules |= {f"ties {ties}": _said(TIE_RULES[ties])} if ties else {}
    return [OF_SIZES, *schemes.items(), *weightings.items(), *rules.items()]


def of_metrics(metrics: Iterable[Metric]) -> Entries:
    return [(m.name, m.meaning + ("" if m.more_is_better else "; less is better")) for m in metrics]


def _said(rule: object) -> str:
    """The first sentence of its docstring."""
    text = "your own code" if rule is None else " ".join((rule.__doc__ or "").split())
    return text[:1].lower() + f"{text} ".partition(". ")[0][1:].rstrip()
