"""The rows of `bvd`, from a study whose runs are its trials."""

from weka_gudel.core.terms import means
from weka_gudel.store.arff import Row
from weka_gudel.results.study import Study

BVD_COLUMNS = (
    *("dataset", "learner", "scheme", "loss"),
    *("bias", "variance_effect", "diversity_effect"),
)


def bvd_rows(study: Study) -> list[Row]:
    """Beyond `BVD_COLUMNS`, each row has its `ties` and `trials`, in which a folder's differ."""
    rows: list[Row] = []
    for result in study.results:
        voting, totals = result.key.voting, result.records[-1].totals
        if voting and totals:
            loss = float(means(result.sums("votes"))["loss"].mean())
            effects = totals.member_loss - totals.bias, totals.member_loss - loss
            cells = result.dataset.name, result.key.learner, voting.scheme, loss, totals.bias
            row = dict(zip(BVD_COLUMNS, (*cells, *effects), strict=True))
            rows.append(row | {"ties": voting.ties, "trials": result.runs})
    return rows
