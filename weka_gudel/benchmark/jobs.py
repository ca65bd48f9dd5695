"""One task, wherever it runs: train what its fits lack, then answer what is asked of them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from weka_gudel.benchmark.learners import Learner
from weka_gudel.benchmark.resampling import Resampling
from weka_gudel.benchmark.scoring import Question, Scorer
from weka_gudel.combiners.audit import remarks_on
from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.core.losses import Loss
from weka_gudel.core.measures import class_priors
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import GudelError
from weka_gudel.learners.weka.folds import LoadedData, Split
from weka_gudel.learners.weka.jvm import OutOfMemoryError
from weka_gudel.learners.weka.training import Trainer
from weka_gudel.spec.keys import FoldId, ResultKey
from weka_gudel.store.records import FoldRecord


@dataclass(frozen=True, eq=False)
class Order:
    """One fit that a task needs. `own_scheme` should give an opened ensemble's own answer."""

    learner: Learner
    needs: Contents
    stored: Fit | None
    returns_fit: bool
    own_scheme: str | None

    @property
    def must_train(self) -> bool:
        return self.stored is None or not self.stored.contents.covers(self.needs)


@dataclass(frozen=True, eq=False)
class Task:
    """All that a worker needs besides the data. The folds in `questions` share one split.

    `parts` names each fold's fits among the `orders`: one, or several for a pool.
    """

    questions: dict[FoldId, list[Question]]
    parts: dict[FoldId, list[str]]
    orders: dict[str, Order]
    seed: int
    loss: Loss
    resampling: Resampling

    @property
    def fold(self) -> FoldId:
        return next(iter(self.questions))

    def split_of(self, data: LoadedData) -> Split:
        return self.resampling.split(data, self.fold.run, self.fold.fold)


class Failure(NamedTuple):
    """If a user's own `function` or a stack failed, only the `result` is lost, and not the fold."""

    fold: FoldId
    cause: str
    function: str | None = None
    result: ResultKey | None = None


class Outcome(NamedTuple):
    """`fits` and `remarks` are by the name of their order."""

    records: list[FoldRecord]
    failures: list[Failure]
    fits: Mapping[str, Fit] = {}
    for_want_of_memory: bool = False
    remarks: Mapping[str, Mapping[str, str]] = {}


# Yields each task with its outcome, as soon as it has one.
RunAll = Callable[[Iterator[Task]], Iterator[tuple[Task, Outcome]]]


def run_task(task: Task, dataset: Dataset | None, trainer: Trainer | None) -> Outcome:
    """A failure is returned, not raised, so that the other tasks go on."""
    try:
        fits, causes, is_starved = _fits_for(task, dataset, trainer)
        return _answered(task, fits, causes)._replace(for_want_of_memory=is_starved)
    except GudelError as error:
        return failed(task, str(error), isinstance(error, OutOfMemoryError))
    except MemoryError:
        cause = "The machine ran out of memory. Try fewer members, or a smaller --heap."
        return failed(task, cause, for_want_of_memory=True)


def failed(task: Task, cause: str, for_want_of_memory: bool = False) -> Outcome:
    failures = [Failure(fold, cause) for fold in task.questions]
    return Outcome([], failures, for_want_of_memory=for_want_of_memory)


def _fits_for(
    task: Task, dataset: Dataset | None, trainer: Trainer | None
) -> tuple[dict[str, Fit], dict[str, str], bool]:
    """The fits, why any of them failed, and whether the heap was too small for one."""
    fits, causes, is_starved, split = {}, {}, False, None
    for name, order in task.orders.items():
        try:
            if order.stored is not None and not order.must_train:
                fits[name] = order.stored
                continue
            if dataset is None or trainer is None:
                raise GudelError("Its fit is lost. gudel run trains it again.")
            split = split or task.split_of(trainer.load(dataset))
            fits[name] = _trained(order, trainer, dataset, split)
        except GudelError as error:
            causes[name] = str(error)
            is_starved |= isinstance(error, OutOfMemoryError)
    return fits, causes, is_starved


def _trained(order: Order, trainer: Trainer, dataset: Dataset, split: Split) -> Fit:
    stored, train = order.stored, order.learner.train
    held = stored.contents if stored else Contents()
    contents = held | order.needs
    if stored and stored.members and contents._replace(members=held.members) == held:
        # A larger bag begins with the members that we have.
        rest = contents._replace(out_of_bag=())
        later = train(trainer, dataset, split, rest, first=held.members).members
        assert later is not None
        return replace(stored, members=stored.members.followed_by(later))
    fit, priors = train(trainer, dataset, split, contents), None
    if classes := len(dataset.classes):
        labels, weights = dataset.labels(dataset.table), dataset.table.weights
        priors = class_priors(labels[split.training], weights[split.training], classes)
    return replace(fit, training_rows=len(split.training), priors=priors)


def _answered(task: Task, fits: dict[str, Fit], causes: dict[str, str]) -> Outcome:
    records, failures = [], []
    for fold, questions in task.questions.items():
        if lost := [causes[name] for name in task.parts[fold] if name in causes]:
            failures.append(Failure(fold, lost[0]))
            continue
        fit = Fit.pooled([fits[name] for name in task.parts[fold]])
        scorer = Scorer(fit, fold, task.seed, task.loss)
        scorer.answer(questions)
        records.append(scorer.record)
        failures += [Failure(fold, str(e), e.subject, key) for key, e in scorer.faults.items()]
    remarks = {name: remarks_on(fit, task.orders[name].own_scheme) for name, fit in fits.items()}
    returned = {name: fit for name, fit in fits.items() if task.orders[name].returns_fit}
    return Outcome(records, failures, returned, remarks=remarks)
