"""Decompose an ensemble that is trained already: saved predictions, or a saved Weka model."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path

import numpy as np

from weka_gudel.bridge import jvm
from weka_gudel.bridge.saved import open_model
from weka_gudel.core.decomposition import decompose
from weka_gudel.core.losses import DIVERGENCES
from weka_gudel.core.predictions import is_labelled
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.matching import matched
from weka_gudel.data.sources import Source, origin_of
from weka_gudel.errors import InputError
from weka_gudel.experiment.loading import read
from weka_gudel.experiment.options import Options
from weka_gudel.store.arff import Row
from weka_gudel.store.members import MemberArrays, as_predictions, stored_weightings
from weka_gudel.store.study import or_none


def arrays_of_model(path: Path, options: Options) -> MemberArrays:
    """The model's members on the test data, in the form of a saved .npz file."""
    if options.test is None:
        raise InputError("--model needs the data to test it on: add -T DATA.")
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    jvm.start(options.heap)
    members, header, evidence = open_model(content, str(path))
    if header.class_name is None:
        raise InputError(f"The header in {path} names no class.")
    test = read(
        Source("the test data", origin_of(options.test)), options.reading().for_test_set(header)
    )
    header, test = matched(header, test, ignored=set())
    dataset = Dataset(path.stem, test, header.names.index(str(header.class_name)))
    answers = members.predict(test, dataset.class_index, "confidence" in options.schemes)
    arrays = {
        "proba": answers.proba,
        "y_true": dataset.labels(test),
        "instance_weights": test.weights,
        "leaf_counts": answers.leaf_counts,
        "weights_ensemble": evidence["ensemble"] if np.ptp(evidence["ensemble"]) else None,
    }
    return {name: array for name, array in arrays.items() if array is not None}


def decomposed_rows(
    name: str, arrays: MemberArrays, options: Options, given: set[str]
) -> Iterator[Row]:
    """Summary rows. What was not `given` comes from the arrays, where they know it."""
    if "seed" not in given and "seed" in arrays:
        options = replace(options, seed=int(arrays["seed"]))
    has_combiner = options.loss_function in DIVERGENCES
    ways = [(None, None)] if has_combiner else list(product(options.ties, options.schemes))
    for weighting in options.weightings if "weightings" in given else stored_weightings(arrays):
        members = as_predictions(arrays, weighting)
        for ties, scheme in ways:
            terms = decompose(
                members,
                scheme=scheme or "probabilistic",
                ties=ties or "first",
                basis=options.basis,
                seed=options.seed,
                loss_function=options.loss_function,
                cost_matrix=options.cost_matrix,
            )
            yield {
                **{"dataset": name, "learner": None, "ensemble": None},
                **{"members": len(members.proba), "scheme": scheme, "weighting": weighting},
                **{"ties": ties, "basis": None if has_combiner else options.basis},
                **{"loss_function": options.loss_function, "runs": 1},
                "instances": int(is_labelled(members.y_true).sum()),
                **{term: or_none(value) for term, value in asdict(terms).items()},
            }
