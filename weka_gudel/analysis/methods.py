"""The things that are compared: ways of predicting, each with its losses on the data sets."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from weka_gudel.analysis.within import FoldLosses, losses_of
from weka_gudel.core.losses import ZERO_ONE, Loss
from weka_gudel.store.keys import ResultKey
from weka_gudel.store.study import Study

Found = Iterable[tuple[ResultKey, dict[str, FoldLosses]]]


@dataclass(eq=False)
class Method:
    """`name` is what --control takes. In our own results, equal runs have equal folds."""

    key: ResultKey
    name: str
    by_dataset: dict[str, FoldLosses]
    loss: Loss = ZERO_ONE
    is_ours: bool = True


def methods_in(study: Study) -> list[Method]:
    found: dict[ResultKey, dict[str, FoldLosses]] = {}
    for result in study.results:
        found.setdefault(result.key, {})[result.dataset.name] = losses_of(result)
    return named(found.items(), study.loss, is_ours=True)


def named(found: Found, loss: Loss, is_ours: bool) -> list[Method]:
    found = list(found)
    uses = Counter(key.learner for key, _ in found if key.is_baseline)

    def name(key: ResultKey) -> str:
        if key.voting:
            return key.voting.scheme or title_of(key)
        if key.members and uses[key.learner] > 1:
            return key.learner.replace(" -W ", f" -I {key.members} -W ", 1)
        return key.learner

    return [Method(key, name(key), losses, loss, is_ours) for key, losses in found]


def title_of(key: ResultKey) -> str:
    """Results with one title are tested together."""
    if key.voting is None:
        return "Baselines"
    bag = f"{key.ensemble} of {key.members} x {key.learner}" if key.members else key.learner
    title = f"{bag}, {key.voting.weighting} weights"
    return f"{title}, ties {key.voting.ties}" if key.voting.ties else title
