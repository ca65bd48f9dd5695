"""A model to take away: members that were trained on all the data, and how they vote."""

import gzip
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from weka_gudel.benchmark.plan import manifest_for
from weka_gudel.combiners.audit import remarks_on
from weka_gudel.combiners.base import Ensemble
from weka_gudel.combiners.fit import Fit
from weka_gudel.core.costs import checked_costs
from weka_gudel.core.custom import OwnFunction
from weka_gudel.core.losses import ZERO_ONE
from weka_gudel.core.schemes import ON_LEAF_COUNTS, SCHEMES
from weka_gudel.core.stack import STACKED, Stack
from weka_gudel.core.voting import Vote, VoteCount, weka_vote
from weka_gudel.core.weights import learned
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.matching import matched
from weka_gudel.data.table import Table
from weka_gudel.errors import InputError, listed, quoted
from weka_gudel.files import write_bytes
from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.model_file import Parts, model_bytes, read_model
from weka_gudel.learners.weka.tables import chunks
from weka_gudel.spec.keys import BAGGING, ResultKey
from weka_gudel.spec.options import Options
from weka_gudel.spec.request import Request
from weka_gudel.spec.weka_keys import command_of_bag

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Model:
    """`options` hold one size, scheme, weighting and tie rule.

    They are None for any other of Weka's classifiers, which answers for itself.
    """

    parts: Parts
    options: Options | None
    jobs: int = 1

    @property
    def class_index(self) -> int:
        return self.parts.header.names.index(str(self.parts.header.class_name))

    @property
    def classes(self) -> tuple[str, ...]:
        return self.parts.header.columns[self.class_index].labels

    @property
    def _stack(self) -> Stack | None:
        """None unless it is the stack that votes."""
        if self.options is None or self.options.schemes[0] != STACKED:
            return None
        if self.parts.stack is None:
            raise InputError("The stack is learned in fit, and this model has none. Fit it again.")
        return self.parts.stack

    def dataset_of(self, rows: Table) -> Dataset:
        """The rows with the model's columns, found by name. A class among them is not looked at."""
        header, target = self.parts.header, self.parts.header.columns[self.class_index]
        rows = rows.select([index for index, name in enumerate(rows.names) if name != target.name])
        unlabelled = rows.with_last(target, np.full(len(rows), np.nan))
        _, table = matched(header, unlabelled, target.name, ignored=set(rows.names))
        return Dataset(rows.source, table, self.class_index)

    def vote(self, dataset: Dataset) -> Vote:
        votes, remarks = [], dict[str, str]()
        for fit in self.answers(dataset):
            remarks = remarks_on(fit, None) | remarks
            votes.append(self.vote_on(fit))
        for remark in remarks.values():
            _log.warning("%s: %s", dataset.name, remark)
        return Vote(*map(np.concatenate, zip(*(vars(own).values() for own in votes), strict=True)))

    def answers(self, dataset: Dataset) -> Iterator[Fit]:
        """What the members say of the rows, a part at a time, so that it all fits in memory."""
        scheme = self.options and SCHEMES.get(str(self.options.schemes[0]))
        rows = np.arange(len(dataset.table))
        parts = list(chunks(len(rows), len(self.parts.weights) * len(self.classes))) or [slice(0)]
        return self.parts.members.tested_on(
            dataset, [rows[part] for part in parts], scheme in ON_LEAF_COUNTS, self.jobs
        )

    def count(self, fit: Fit) -> VoteCount:
        ensemble = Ensemble(fit, None, seed=1)
        if self._stack is None:
            return ensemble.weighted(learned("learned", self.parts.weights))
        return ensemble.stacked(self._stack)

    def vote_on(self, fit: Fit) -> Vote:
        if (options := self.options) is None:
            return weka_vote(self.count(fit).predictions)
        costs = checked_costs(options.cost_matrix, self.classes, options.schemes[0])
        return self.count(fit).vote(options.schemes[0], options.ties[0], costs)

    def save(self, path: Path, notes: dict[str, Any]) -> None:
        assert self.options is not None
        check_savable(self.options)
        request = Request((), self.options.settings())
        manifest, (voting,) = manifest_for(request, self.options), request.votings()
        learners = [manifest.learners[spec] for spec in self.options.learners]
        key = ResultKey("", BAGGING, len(learners) * self.options.members[0], voting)
        command = command_of_bag(manifest, ZERO_ONE, learners, key)
        parts = self.parts._replace(stack=self._stack)
        content = model_bytes(command, parts, request.loss_for(self.classes).costs, notes)
        write_bytes(path, gzip.compress(content, 1, mtime=0) if path.suffix == ".gz" else content)
        if dates := [name for name, _ in parts.header.dates if name in parts.header.names]:
            _log.warning(
                "The dates of %s were read in UTC. For Weka to give the same answers, start it "
                "with -Duser.timezone=UTC.",
                listed(dates),
            )


def check_savable(options: Options) -> None:
    for choice in (*options.schemes, *options.weightings):
        if isinstance(choice, OwnFunction):
            raise InputError(
                f"A model file opens in Weka with no Python, so it cannot hold your function "
                f"{quoted(choice.name)}. A GudelClassifier that has one can be pickled."
            )
    if len(options.learners) > 1 and options.schemes[0] != STACKED:
        raise InputError(
            f"A model file of several learners is a stack. For {options.schemes[0]} voting, name "
            "just one learner (-W)."
        )


def load_model(path: Path, heap: str | None = None) -> tuple[Model, dict[str, Any]]:
    """The model in a file, and the notes that were saved with it."""
    content = content_of(path)
    jvm.start(heap)
    parts, options, notes = read_model(content, str(path))
    if parts.header.class_name is None:
        raise InputError(f"The header in {path} names no class.")
    model = Model(parts, None if options is None else Options.parse(options))
    if not model.classes:
        raise InputError(f"{path} holds a model of a numeric target. Only classes are predicted.")
    return model, notes


def content_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
