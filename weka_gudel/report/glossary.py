"""What the page says of each column, scheme and weighting, where it uses them."""

from collections.abc import Iterable

from weka_gudel.core.losses import Loss

Entries = list[tuple[str, str]]

_VOTES = {
    "democratic": "each member casts one vote, for its likeliest class",
    "probabilistic": "the members' probabilities are added, as in Weka's Bagging",
    "aristocratic": "the surest member decides",
    "quadratic": "the squares of the probabilities are added",
    "exponential": "the exponentials of the probabilities are added",
    "product": "the probabilities are multiplied",
    "minimum": "each class gets its lowest probability",
    "median": "each class gets its median probability",
    "confidence": "a tree's vote grows with the training rows in its leaf",
    "stacked": "how far to trust each bag is learned from the rows that its members did not see",
    "mean": "the members' answers are averaged",
    "geometric mean": "the members' probabilities are averaged as logarithms",
}
_WEIGHTS = {
    "uniform": "all members count alike",
    "accuracy": "members count by their accuracy on the training rows",
    "oob": "members count by their accuracy on the training rows that they did not draw",
    "best": "only the most accurate member counts",
    "pruned": "only a fifth of the members count, chosen on the training rows",
    "ensemble": "members count as their own ensemble weighs them",
}
_TIES = {
    "random": "a tie is broken by lot",
    "split": "a tied row counts in equal parts for the tied classes",
    "probability": "a tie goes to the class with the higher mean probability",
    "first": "a tie goes to the first class, as in Weka",
}
_LOSSES = {
    "zero_one": "the share of test rows that are predicted wrongly",
    "cost": "the mean cost of a prediction, by the cost matrix",
    "brier": "the mean squared distance between the probabilities and the truth",
    "log": "the mean negative logarithm of the true class's probability",
    "squared": "the mean squared error",
}
_METRICS = {
    "accuracy": "the share of rows that are right",
    "balanced_accuracy": "the mean of the classes' recalls",
    "precision": "of the rows predicted as a class, the share that have it",
    "recall": "of a class's rows, the share that are found",
    "f1": "the harmonic mean of precision and recall",
    "mcc": "Matthews' correlation of prediction and truth",
    "kappa": "agreement with the truth beyond chance",
    "log_loss": f"{_LOSSES['log']}; less is better",
    "brier": f"{_LOSSES['brier']}; less is better",
    "roc_auc": "the area under the ROC curve",
    "average_precision": "the area under the curve of precision and recall",
}
BASES = {
    "votes": "The basis is votes: each scheme measures the members by its own vote shares, so "
    "member loss differs from scheme to scheme. --basis beliefs gives them all the same one.",
    "beliefs": "The basis is beliefs: all schemes measure the members by their probabilities, so "
    "they share a member loss, and differ only in diversity.",
}


def of_loss(loss: Loss) -> Entries:
    return [(loss.heading, f"{_LOSSES[loss.name]}; less is better")]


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


def of_voting(schemes: Iterable[str], weightings: Iterable[str], rules: Iterable[str]) -> Entries:
    own = "your own function"
    return [
        *((name, _VOTES.get(name, own)) for name in dict.fromkeys(schemes)),
        *((f"{name} weights", _WEIGHTS.get(name, own)) for name in dict.fromkeys(weightings)),
        *((f"ties {name}", _TIES[name]) for name in dict.fromkeys(rules)),
    ]


def of_metrics(names: Iterable[str]) -> Entries:
    return [(name, _METRICS[name]) for name in names]
