"""Weka's usual measures of a classifier, under the Experimenter's names."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import UNLABELLED, Floats, is_labelled, ratio
from weka_gudel.core.metrics import Answers, Metric, kappa, mean_over_folds, roc_areas
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.terms import parts_won
from weka_gudel.core.voting import Vote


def priors_of(labels: NDArray[Any], weights: Floats, classes: int) -> Floats:
    """What ZeroR predicts: the class shares with Laplace's correction, or the target's mean."""
    labelled = is_labelled(labels)
    if not classes:
        return ratio([labels[labelled] @ weights[labelled]], weights[labelled].sum())
    counts = np.bincount(labels[labelled], weights[labelled], classes) + 1
    return np.asarray(counts / counts.sum())


def weka_measures(test: MemberPredictions, outcome: Vote, priors: Floats) -> dict[str, float]:
    """Score `outcome` on the labels of `test`. A split tie counts in part for each class."""
    labelled = test.y_true != UNLABELLED
    truth = test.y_true[:, None] == np.arange(len(priors))
    is_class = truth[labelled]
    shares, weights = outcome.shares[labelled], test.instance_weights[labelled]
    won = parts_won(outcome.winners[labelled]) * weights[:, None]
    classified = np.where(outcome.winners[labelled].any(axis=1), weights, 0)

    total = weights.sum()
    hits, predicted = (won * is_class).sum(axis=0), won.sum(axis=0)
    actual = (classified[:, None] * is_class).sum(axis=0)
    counts = {
        "correct": hits.sum(),
        "incorrect": (won * ~is_class).sum(),
        "unclassified": (weights - classified).sum(),
    }
    precision, recall = ratio(hits, predicted), ratio(hits, actual)
    per_class = {
        "IR_precision": precision,
        "IR_recall": recall,
        "F_measure": np.where(
            precision + recall == 0, 0, ratio(2 * precision * recall, precision + recall)
        ),
        # Weka counts an unlabelled row among the other classes.
        "Area_under_ROC": roc_areas(
            Answers(truth, outcome.shares, test.instance_weights, outcome.winners)
        ),
    }
    measures = {
        "Number_of_testing_instances": total,
        # Weka's Analyse tab wants Percent_correct right after the two sizes.
        **{f"Percent_{name}": ratio(100 * count, total) for name, count in counts.items()},
        **{f"Number_{name}": count for name, count in counts.items()},
        "Kappa_statistic": np.nan_to_num(kappa(hits, predicted, actual), nan=1),
        **_probability_errors(shares - is_class, priors - is_class, classified, total),
        **{name: values[0] for name, values in per_class.items()},
        **{
            f"Weighted_avg_{name.replace('Area', 'area')}": ratio(
                (values * actual)[actual > 0].sum(), actual.sum()
            )
            for name, values in per_class.items()
        },
    }
    return {name: float(value) for name, value in measures.items()}


def _probability_errors(
    errors: Floats, prior_errors: Floats, weights: Floats, total: float
) -> dict[str, Floats]:
    def summed(values: Floats) -> float:
        return float(np.einsum("i,ik->", weights, values) / values.shape[1])

    absolute = ratio(summed(abs(errors)), weights.sum())
    root_squared = np.sqrt(ratio(summed(errors**2), weights.sum()))
    # Weka's own asymmetry: only this mean counts the unclassified rows.
    prior_absolute = ratio(summed(abs(prior_errors)), total)
    prior_root_squared = np.sqrt(ratio(summed(prior_errors**2), weights.sum()))
    return {
        "Mean_absolute_error": absolute,
        "Root_mean_squared_error": root_squared,
        "Relative_absolute_error": ratio(100 * absolute, prior_absolute),
        "Root_relative_squared_error": ratio(100 * root_squared, prior_root_squared),
    }


def regression_measures(
    test: MemberPredictions, predicted: Floats, priors: Floats | None
) -> dict[str, float]:
    """Relative errors are those over the errors of the training fold's mean."""
    labelled = is_labelled(test.y_true)
    true, weights = test.y_true[labelled], test.instance_weights[labelled]
    shares, both = ratio(weights, weights.sum()), np.array([predicted[labelled, 0], true])
    errors = abs(np.array([both[0] - true, (np.nan if priors is None else priors[0]) - true]))
    absolute, root_squared = errors @ shares, np.sqrt(errors**2 @ shares)
    centred = both - (both @ shares)[:, None]
    spreads = np.sqrt(centred**2 @ shares) * (np.ptp(both, axis=1) > 0 if len(true) else 0)
    measures = {
        "Number_of_testing_instances": weights.sum(),
        "Mean_absolute_error": absolute[0] if len(true) else np.nan,
        "Root_mean_squared_error": root_squared[0] if len(true) else np.nan,
        "Relative_absolute_error": 100 * ratio(*absolute),
        "Root_relative_squared_error": 100 * ratio(*root_squared),
        "Correlation_coefficient": np.nan_to_num(
            ratio(centred[0] * centred[1] @ shares, spreads.prod())
        ),
    }
    return {name: float(value) for name, value in measures.items()}


_OF_CLASSES = ("IR_precision", "IR_recall", "F_measure", "Area_under_ROC", "Area_under_PRC")
_MORE_IS_BETTER = (
    *("Percent_correct", "Kappa_statistic", "Matthews_correlation", "Correlation_coefficient"),
    *_OF_CLASSES,
    *(f"Weighted_avg_{name.replace('Area', 'area')}" for name in _OF_CLASSES),
)
_LESS_IS_BETTER = (
    *("Percent_incorrect", "Mean_absolute_error", "Root_mean_squared_error"),
    *("Relative_absolute_error", "Root_relative_squared_error", "Serialized_Model_Size"),
    *(
        f"{clock}_Time_{part}"
        for clock in ("Elapsed", "UserCPU")
        for part in ("training", "testing")
    ),
)
# The Experimenter's columns by which results can be compared.
WEKAS_COLUMNS = {
    name: Metric(
        name,
        "a column of Weka's",
        mean_over_folds,
        more_is_better=name in _MORE_IS_BETTER,
        is_wekas=True,
    )
    for name in (*_MORE_IS_BETTER, *_LESS_IS_BETTER)
}
