"""Decompose an ensemble that is trained already: saved predictions, or a saved Weka model."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.combiners.audit import audit
from weka_gudel.combiners.fit import Fit, HeldOut, Outputs
from weka_gudel.core.arrays import Floats, is_labelled
from weka_gudel.core.costs import checked_costs
from weka_gudel.core.terms import means, sums
from weka_gudel.core.training import Training
from weka_gudel.core.weights import UNIFORM, given_weights
from weka_gudel.data.costs import order_of
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.matching import matched, renamed
from weka_gudel.data.sources import Source, origin_of
from weka_gudel.errors import InputError, log, one_of, quoted
from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.model_file import SavedEnsemble
from weka_gudel.learners.weka.tables import date_in
from weka_gudel.loading import read
from weka_gudel.results.rows import row_of
from weka_gudel.spec.keys import ModelKey, ResultKey, Use
from weka_gudel.spec.options import Options
from weka_gudel.spec.request import Request
from weka_gudel.store.arff import Row
from weka_gudel.store.members import as_predictions, read_members, stored_weightings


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
    members = weighted["uniform"]
    classes = () if members.is_numeric else members.classes
    test = HeldOut(members.rows, members.y_true, members.instance_weights, classes)
    training = Training.unmeasured(np.ones(len(members.proba)))
    return Imported(
        path.stem, Fit(training, Outputs(test, members.proba, members.leaf_counts)), weights, seed
    )


def from_model(path: Path, options: Options, trust: bool = False) -> Imported:
    """The model's members on the test data."""
    if options.test is None:
        raise InputError(f"{Option('model')} needs the data to test it on: add -T DATA.")
    jvm.start(options.heap)
    model = SavedEnsemble(path, trust)
    header = model.header
    test = read(
        Source("the test data", origin_of(options.test)), options.reading().for_test_set(header)
    )
    header, test = matched(header, renamed(test, header), set(), date_in)
    name = Path(path.name.removesuffix(".gz")).stem
    dataset = Dataset(name, test, header.class_index)
    request = Request((), options)
    leaf_counts = any(
        request.combiner(voting).requires(None).leaf_counts for voting in request.votings
    )
    fit = model.tested_on(dataset, leaf_counts)
    for remark in audit(fit, model.scheme).values():
        log.warning("%s: %s", path, remark)
    wekas = fit.training.ensemble_weights
    weights = {"uniform": np.ones(len(wekas))} | ({"ensemble": wekas} if np.ptp(wekas) else {})
    return Imported(name, fit, weights, None)


def decomposed_rows(imported: Imported, options: Options, given: set[str]) -> Iterator[Row]:
    """Summary rows. What was not `given` comes with the fit, where that knows it."""
    if "seed" not in given and imported.seed is not None:
        options = replace(options, seed=imported.seed)
    if "weightings" not in given:
        options = replace(options, weightings=tuple(imported.weights))
    if learning := [*options.learned, *(c for c in options.customs if c.role == "weighting")]:
        raise InputError(
            f"{quoted(learning[0])} learns from the training fold, of which nothing is known here. "
            "Use gudel run."
        )
    names = [one_of("stored weighting", name, imported.weights) for name in options.weightings]
    fit, test = imported.fit, imported.fit.outputs.test
    if not test.weights[is_labelled(test.labels)].any():
        raise InputError(
            f"{imported.name}: the test data has no labelled rows with a weight above 0."
        )
    for scheme in options.schemes:
        checked_costs(options.cost_matrix, test.classes, scheme)
    if isinstance(options.cost_matrix, tuple):
        log.warning("%s: %s.", imported.name, order_of(test.classes))
    request = Request((), options)
    loss = request.loss_for(test.classes)
    counts = {"runs": 1, "instances": int(is_labelled(test.labels).sum())}
    for voting in sorted(request.votings, key=lambda voting: names.index(voting.weighting)):
        # The file may name a weighting that only its maker knows.
        combiner = request.combiner(
            voting._replace(weighting=UNIFORM.name), loss.costs, options.seed
        )
        weighting = given_weights(voting.weighting, imported.weights[voting.weighting])
        count, vote = replace(combiner, weighting=weighting).fit(fit.training).predict(fit.outputs)
        terms = means(sums(count.members, loss.terms(count, vote)[options.basis]))
        key = ResultKey(ModelKey((), Use.ALONE), len(fit.training), voting)
        yield {**row_of(imported.name, key, options.basis, loss, counts, terms), "learner": None}
