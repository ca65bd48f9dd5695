"""Decompose an ensemble that is trained already: saved predictions, or a saved Weka model."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.ensembles import SavedModel
from weka_gudel.core.arrays import Floats
from weka_gudel.combiners.audit import remarks_on
from weka_gudel.combiners.base import Ensemble, Voter
from weka_gudel.core.costs import checked_costs
from weka_gudel.combiners.fit import Fit
from weka_gudel.core.custom import OwnFunction
from weka_gudel.core.predictions import is_labelled
from weka_gudel.core.stack import STACKED
from weka_gudel.core.terms import means, sums
from weka_gudel.core.weights import learned
from weka_gudel.data.costs import order_of
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.matching import matched
from weka_gudel.data.sources import Source, origin_of
from weka_gudel.errors import InputError, one_of, quoted
from weka_gudel.spec.combining import needs_of, scheme_of
from weka_gudel.loading import read
from weka_gudel.model.model import content_of
from weka_gudel.spec.options import Options
from weka_gudel.store.arff import Row
from weka_gudel.spec.keys import ResultKey
from weka_gudel.store.members import as_predictions, read_members, stored_weightings
from weka_gudel.spec.request import Request
from weka_gudel.results.rows import row_of

_log = logging.getLogger(__name__)


class Imported(NamedTuple):
    """A fit, with the weights and the seed that came with it."""

    name: str
    fit: Fit
    weights: dict[str, Floats]
    seed: int | None


def from_npz(path: Path) -> Imported:
    arrays = read_members(path)
    weighted = {name: as_predictions(arrays, name) for name in stored_weightings(arrays)}
    weights = {
        name: arrays.get(f"weights_{name}", w.member_weights) for name, w in weighted.items()
    }
    seed = int(arrays["seed"]) if "seed" in arrays else None
    return Imported(path.stem, Fit.of(weighted["uniform"]), weights, seed)


def from_model(path: Path, options: Options) -> Imported:
    """The model's members on the test data."""
    if options.test is None:
        raise InputError("--model needs the data to test it on: add -T DATA.")
    content = content_of(path)
    jvm.start(options.heap)
    model = SavedModel(content, str(path))
    header = model.header
    if header.class_name is None:
        raise InputError(f"The header in {path} names no class.")
    test = read(
        Source("the test data", origin_of(options.test)), options.reading().for_test_set(header)
    )
    header, test = matched(header, test, header.class_name, ignored=set())
    name = Path(path.name.removesuffix(".gz")).stem
    dataset = Dataset(name, test, header.names.index(str(header.class_name)))
    votings = Request((), options.settings()).votings()
    leaf_counts = any(needs_of(voting).leaf_counts for voting in votings)
    fit = model.tested_on(dataset, leaf_counts)
    for remark in remarks_on(fit, model.scheme).values():
        _log.warning("%s: %s", path, remark)
    assert fit.members is not None
    own = fit.members.training.ensemble_weights
    weights = {"uniform": np.ones(len(own))} | ({"ensemble": own} if np.ptp(own) else {})
    return Imported(name, fit, weights, None)


def decomposed_rows(imported: Imported, options: Options, given: set[str]) -> Iterator[Row]:
    """Summary rows. What was not `given` comes with the fit, where that knows it."""
    if STACKED in options.schemes:
        raise InputError(
            "A stack is learned from the training fold, of which nothing is known here. Use gudel "
            "run --stack."
        )
    if "seed" not in given and imported.seed is not None:
        options = replace(options, seed=imported.seed)
    if "weightings" not in given:
        options = replace(options, weightings=tuple(imported.weights))
    for weighting in options.weightings:
        if isinstance(weighting, OwnFunction):
            raise InputError(
                f"The weighting {quoted(weighting.name)} needs the training fold, of which nothing "
                "is known here. Use gudel run or gudel score."
            )
        one_of("stored weighting", weighting, imported.weights)
    ensemble, test = Ensemble(imported.fit, None, options.seed), imported.fit.test
    if not test.weights[is_labelled(test.labels)].any():
        raise InputError(
            f"{imported.name}: the test data has no labelled rows with a weight above 0."
        )
    for scheme in options.schemes:
        checked_costs(options.cost_matrix, test.classes, scheme)
    if isinstance(options.cost_matrix, tuple):
        _log.warning("%s: %s.", imported.name, order_of(test.classes))
    request, own = Request((), options.settings()), options.own_functions()
    counts = {"runs": 1, "instances": int(is_labelled(test.labels).sum())}
    for voting in sorted(request.votings(), key=lambda v: options.weightings.index(v.weighting)):
        weighting_used = learned(voting.weighting, imported.weights[voting.weighting])
        voter = Voter(scheme_of(voting.scheme, own), weighting_used, voting.ties)
        judged = voter.judge(ensemble, request.loss_for(test.classes))
        terms = means(sums(judged.test, judged.terms[options.basis]))
        key = ResultKey("", None, len(ensemble.members), voting)
        row = row_of(imported.name, key, options.basis, request.loss, counts, terms)
        yield {**row, "learner": None}
