"""Turn what earlier releases stored into today's form, as it is opened."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from weka_gudel.combiners.registry import LEARNED, STACKED
from weka_gudel.core.arrays import Floats, is_labelled
from weka_gudel.core.custom import Custom, name_of
from weka_gudel.core.losses import BASES
from weka_gudel.core.measures import priors_of
from weka_gudel.core.stack import Stack
from weka_gudel.core.terms import SUMS, sums
from weka_gudel.core.training import Training
from weka_gudel.core.voting import democratic_lead, weka_vote
from weka_gudel.core.weights import UNIFORM, WEIGHTINGS
from weka_gudel.data import limits
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.readers.frames import unused_name
from weka_gudel.data.reading import NONE
from weka_gudel.data.sources import Source
from weka_gudel.data.table import Column, Kind
from weka_gudel.errors import log, silently
from weka_gudel.learners.learner import single_spaced
from weka_gudel.learners.recipe import Command
from weka_gudel.learners.sklearn.learner import CLASS_CODE
from weka_gudel.learners.weka.model_file import Stored
from weka_gudel.loading import load
from weka_gudel.spec.keys import BAGGING, FoldId, ResultKey, Use
from weka_gudel.spec.manifest import DatasetEntry, Manifest
from weka_gudel.spec.options import LEARNER_OPTIONS, STORED, Options
from weka_gudel.spec.revisions import OF_FORMULAS, of_learner
from weka_gudel.store.npz import FOREIGN, Arrays, DamagedError, from_text
from weka_gudel.store.records import INSTANCE_TERMS, FoldRecord, Records, unpacked

_AREAS = ("roc_auc", "average_precision")
_LEAKING = re.compile(r"Resample|SMOTE|\.supervised\.attribute\.")
_LOW_RATE = re.compile(r"BoostedTrees\b.* -L (0\.[0-4]|[0-9.]+E-)")


_CORRECTED_IN_THIRD = ("metric roc_auc", "metric average_precision", "scheme stacked")
_OF_VERSION_1 = {
    *("filters", "label_noise", "learners", "members", "bag_percent", "bag_seed", "baselines"),
    *("folds", "seed", "runs", "split_percentage", "schemes", "weightings", "ties", "basis"),
    *("keep_members", "instances", "curves"),
}
_FITTED = (
    *("_header", "_members", "_recipe", "_places", "_learned", "_notes", "_stack", "_loaded_as"),
    *("classes_", "member_weights_", "trust_", "n_features_in_", "feature_names_in_"),
)


def pickled_model(state: dict[str, Any]) -> tuple[dict[str, Any], Stored | None]:
    """Split an earlier estimator's attributes into its parameters and its model, if it has one."""
    parameters = {name: value for name, value in state.items() if name not in _FITTED}
    if "_members" not in state:
        return parameters, None
    header, classes = replace(state["_header"], source="X"), state.get("classes_")
    recipe = state.get("_recipe") or {  # The first release kept none, nor named its class.
        "learners": [state["learner"]],
        "members": [state["members"]],
        "weightings": [state["weighting"]],
        "bag_percent": state["bag_percent"],
        "bag_seed": state["random_state"] if isinstance(state["random_state"], Integral) else 1,
    }
    if "_recipe" not in state:
        name = unused_name(None, header.names)
        target = Column(name, Kind.NOMINAL, tuple(map(str, state["classes_"])))
        header = replace(header, columns=(*header.columns[:-1], target), class_name=name)
    notes = {**state.get("_notes", {}), "has_names": "feature_names_in_" in state}
    learners = recipe["learners"] if "_notes" in state else [*dict.fromkeys(recipe["learners"])]
    sizes, learned = [recipe["members"][0]] * len(learners), state.get("_learned", {})
    if classes is None:
        learned = {STACKED: Stack(state["trust_"], np.empty(0))}
    else:
        labels = classes[np.argsort(state.get("_places", range(len(classes))))]
        notes |= {"classes": labels, "class_type": labels.dtype}
        learned = learned or ({STACKED: state["_stack"]} if state.get("_stack") else {})
    # The estimator's parameters give the scheme that votes. This one is the scheme that learned.
    scheme = next(iter(learned), "probabilistic")
    (weighting,) = recipe.get("weightings", [UNIFORM.name])
    rules = (
        Custom("scheme", scheme, learns=True) if learned and scheme not in LEARNED else scheme,
        weighting if weighting in WEIGHTINGS else Custom("weighting", name_of(weighting)),
        None if classes is None else "first",
    )
    told = {"learners": learners, "sizes": sizes, "rules": rules, "costs": None, "weka_class": ""}
    told |= {"percent": recipe.get("bag_percent", 100), "seed": recipe["bag_seed"]}
    weights = state.get("member_weights_", np.ones(sum(sizes)))
    return parameters, Stored(header, state["_members"], weights, learned.get(scheme), notes, told)


def manifest_from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """The JSON of a manifest of format 1, with what format 2 adds. It had only one request."""
    require("checksum" not in stored, "its format_version was changed")
    require(stored["settings"].keys() >= _OF_VERSION_1 and stored["datasets"], "it is incomplete")
    names = [entry["name"] for entry in stored["datasets"]]
    uses = {BAGGING: Use.BAGGED, None: Use.ALONE}
    return stored | {
        "requests": [{"datasets": names, "settings": stored["settings"]}],
        "models": [
            model | {"use": uses.get(model["ensemble"], Use.OPENED)} for model in stored["models"]
        ],
        "versions": {name: stored["versions"][name] for name in ("weka_gudel", "weka", "java")},
        **{name: {} for name in ("learners", "ensembles", "filters", "version_ids", "functions")},
    }


def with_drawing_of_groups(stored: dict[str, Any]) -> dict[str, Any]:
    """The JSON of a manifest, in which each data set says whether its bags draw whole groups.

    That used to be one setting of the study, and by default they drew single rows.
    """
    if all("bag_groups" in entry for entry in stored["datasets"]):
        return stored
    is_on = stored["settings"].get("bag_groups", False)
    setting = {"bag_groups": is_on if any(e.get("group") for e in stored["datasets"]) else None}
    return stored | {
        "datasets": [entry | {"bag_groups": is_on or None} for entry in stored["datasets"]],
        "requests": [one | {"settings": one["settings"] | setting} for one in stored["requests"]],
    }


def checked_format_1(stored: dict[str, Any], manifest: Manifest) -> Manifest:
    """Format 1 has no checksum, but it says most things twice, and those must agree."""
    (request,) = manifest.requests
    for name, value in request.options.within(*STORED).items():
        kind = type(getattr(Options, name))
        require(kind in (type(value), type(None)), f"its setting {name} is of the wrong type")
    require(request.options.basis in BASES, "its basis is unknown")
    models = [{"learner": model.learner, "ensemble": model.ensemble} for model in request.results]
    implied = {"runs": request.runs, "folds": request.options.folds or 1, "models": models}
    for name, value in implied.items():
        require(stored[name] == value, f"its {name} and its settings disagree")
    return manifest


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def record_about(
    about: dict[str, Any], arrays: Arrays, fold: FoldId, manifest: Manifest, origin: object
) -> dict[str, Any]:
    """What a fold's file says of itself, with what later releases added."""
    if about["format_version"] == manifest.format_version == 1:
        about = _of_format_1(about, arrays, fold, manifest) | {"origin": origin}
    # The third release named no versions, but it was the first to store priors.
    is_of_third = "weka_gudel" not in about and "priors" in arrays
    revisions = dict.fromkeys(_CORRECTED_IN_THIRD * is_of_third, "2") | about["functions"]
    return {"trust": {}} | about | {"functions": revisions}


def _of_format_1(
    about: dict[str, Any], arrays: Arrays, fold: FoldId, manifest: Manifest
) -> dict[str, Any]:
    """Such a file does not say what made it, so all else about it must fit the manifest."""
    (request,), entry = manifest.requests, manifest.datasets[fold.dataset]
    keys, options = request.results[fold.model], request.options
    rows = about["training_rows"] + (len(arrays["rows"]) if entry.test_source is None else 0)
    is_in_place = manifest.place_of(fold).items() <= about.items()
    curves = [key.cells() for key in keys if request.has_curve(key)]
    with_terms = range(len(keys) if options.instances else 0)
    expected = (
        [(key, key.learner_cell()) for key in keys],
        entry.rows,
        bool(curves),
        bool(with_terms),
    )
    results = from_text(arrays["results"])
    stated = [(ResultKey.from_cells(fold.model, cells), cells["learner"]) for cells in results]
    found = stated, rows, "curves" in arrays, "instance_terms" in arrays
    if not is_in_place or found != expected:
        raise DamagedError(FOREIGN)
    return about | {
        "curves": curves,
        "instance_terms": [[index, options.basis] for index in with_terms],
        "functions": {},
        "totals": None,
        "tallies": [{} for _ in keys],
    }


def with_shares(terms: Floats, classes: int) -> Floats:
    """A result's terms on each row. Earlier releases kept no shares of the classes after them."""
    lacking = len(INSTANCE_TERMS) + classes - terms.shape[1]
    return np.pad(terms, [(0, 0), (0, lacking)], constant_values=np.nan)


def fit_arrays(arrays: Arrays) -> Arrays:
    """The second release kept only the answer of a model that was not opened."""
    if "proba" in arrays:
        return arrays
    return arrays | vars(Training.unmeasured(np.ones(0))) | {"proba": arrays["answer"][None][:0]}


def members_about(arrays: Arrays, record: FoldRecord, origin: object) -> dict[str, Any]:
    """A file of members of format 1 does not say what made it, so its votes must be the fold's."""
    proba = arrays.get("proba")
    fits = proba is not None and (
        not record.test.classes
        or np.array_equal(democratic_lead(proba), record.leads.get(len(proba), ()))
    )
    return {"origin": origin if fits else None}


def as_spelled_in(stored: Manifest, options: Options) -> Options:
    """An older folder may have a learner's SPEC with more spaces, and keeps it so."""
    spelled = {single_spaced(spec): spec for spec in map(str, stored.options.all_learners)}
    lists: dict[str, Any] = {
        name: tuple(
            replace(one, spec=spelled.get(one.spec, one.spec)) for one in getattr(options, name)
        )
        for name in LEARNER_OPTIONS
    }
    return replace(options, **lists)


def as_read_before(source: Source, options: Options, stored: Manifest | None) -> Options:
    """An older folder has identifiers as features and copies as single rows, and keeps them so."""
    earlier = stored and stored.datasets.get(source.name)
    if not earlier or earlier.was_searched:
        return options
    with silently():
        dataset = load(source, options)
        former = replace(
            options, use=(*options.use, *dataset.table.unused), group=options.group or NONE
        )
        if _is_data_of(earlier, dataset) or not _is_data_of(earlier, load(source, former)):
            return options
    log.warning(
        "%s: the folder is from before identifiers were left out and copies became groups, and "
        "goes on without that. Its errors may be too low. Use a new one.",
        source.name,
    )
    return former


def as_stored(
    entry: DatasetEntry, dataset: Dataset, options: Options, stored: Manifest | None
) -> DatasetEntry:
    """A data set keeps its hash from format 1, and unless told otherwise its way to draw groups."""
    earlier = stored and stored.datasets.get(entry.name)
    if not earlier or not _is_data_of(earlier, dataset):
        return entry
    is_kept = options.bag_groups is None or bool(earlier.bag_groups) == options.bag_groups
    if entry.bag_groups and is_kept and not earlier.bag_groups:
        log.warning(
            "%s: its bags go on drawing single rows, as they did in this folder.", entry.name
        )
    drawing = earlier.bag_groups if is_kept or not entry.group else entry.bag_groups
    return replace(entry, sha256=earlier.sha256, bag_groups=drawing)


def _is_data_of(entry: DatasetEntry, dataset: Dataset) -> bool:
    """Format 1 knows sparse data by another hash."""
    is_sparse = dataset.table.sparse or dataset.test_table.sparse
    could_be_read = len(dataset.table) * len(dataset.table.columns) <= limits.CELLS
    return entry.sha256 == dataset.digest or (
        is_sparse and could_be_read and entry.sha256 == dataset.hashed(with_zeros=True)
    )


def without_class_code(wanted: Manifest, stored: Manifest) -> Iterator[tuple[str, Command]]:
    """An older folder knows a user's estimator class by its name alone, and keeps it so."""
    for spec, command in wanted.commands.items():
        version, has_code, _ = command.version_id.partition(CLASS_CODE)
        if has_code and stored.commands.get(spec) == replace(command, version_id=version):
            log.warning("This folder cannot tell if %s is edited. If it is, use a new one.", spec)
            yield spec, stored.commands[spec]


def priors_in(record: FoldRecord, beside: list[FoldRecord], entry: DatasetEntry) -> Floats | None:
    """A fold's priors. Before they were stored, the other folds or the class sizes tell them."""
    test = record.test
    if record.priors is not None:
        return record.priors
    if others := [r.test for r in beside if r.id.run == record.id.run and r is not record]:
        labels, weights = map(
            np.concatenate, zip(*((o.labels, o.weights) for o in others), strict=True)
        )
        return priors_of(labels, weights, len(entry.classes))
    if not entry.classes:
        return None
    counts = np.array(entry.counts, np.float64)
    if entry.test_source is None:
        counts -= np.bincount(test.labels[is_labelled(test.labels)], minlength=len(counts))
    return priors_of(np.arange(len(counts)), counts, len(counts))


def with_class_sizes(entry: DatasetEntry, records: list[FoldRecord]) -> DatasetEntry:
    """A folder of format 1 does not know the sizes of the classes, but its test rows tell."""
    if entry.counts or not entry.classes:
        return entry
    labels = np.concatenate([record.test.labels for record in records if record.id.run == 1])
    counts = np.bincount(labels[is_labelled(labels)], minlength=len(entry.classes))
    return replace(entry, counts=counts.tolist())


def known_faults(manifest: Manifest, records: Records) -> Iterator[str]:
    """A sentence for each fault that the records have."""
    if not OF_FORMULAS.items() <= manifest.revisions.items():
        today = replace(manifest, revisions=OF_FORMULAS)
        stale = set[str]().union(*(record.outdated(today) for record in records.values()))
        for name in (name for name in _AREAS if f"metric {name}" in stale):
            yield (
                f"The stored {name} is known to be wrong: an earlier release let rounding split "
                "tied shares. gudel score on the folder corrects it."
            )
    for spec, command in manifest.commands.items():
        is_old = of_learner(spec) not in manifest.revisions
        if is_old and not manifest.loss.is_for_numbers and _LOW_RATE.search(str(command)):
            yield (
                f"The stored results of {spec} are known to be wrong: an earlier release rounded "
                "short steps to 0. The same gudel run corrects them."
            )
    for name in (name for name, entry in manifest.datasets.items() if not entry.row_changes):
        if _LEAKING.search(str(manifest.filters.get(name))) and any(
            manifest.span.combiner(key.voting).judges for key in manifest.span.voted
        ):
            yield (
                f"On {name}, an earlier release judged the members by rows that the filter had "
                "shown them. The same gudel run corrects the votes that were learned so."
            )


def foreign_in_format_1(records: Records, manifest: Manifest) -> list[FoldId]:
    likely = {fold: record for fold, record in records.items() if _fits_settings(record, manifest)}
    return [fold for fold in records if fold not in likely] + _outvoted(likely)


def _fits_settings(record: FoldRecord, manifest: Manifest) -> bool:
    """Whether the command lines and the sums are of the kind that the settings give."""
    settings, test = manifest.options, record.test
    words = [spec.split()[0].strip("\"'").rpartition(".")[2] for spec in settings.filters]
    words += [f"-P {settings.label_noise} "] if settings.label_noise else []
    is_filtered = bool(words)
    if record.id.model.use is Use.BAGGED:
        words.append(f"-P {settings.bag_percent} -S {settings.bag_seed} ")
    loss = manifest.loss_on(record.id.dataset)
    for key, score in record.scores.items():
        name, options, _ = score.weka_keys
        wraps = (
            name.endswith(".FilteredClassifier") and "FilteredClassifier" not in key.model.learner
        )
        if wraps > is_filtered or not all(word in options for word in words):
            return False
        summed = dict(zip(SUMS, score.sums["votes"], strict=True))
        if summed["weight"] and np.isnan(summed["right"]) == loss.is_rate:
            return False
        if key.is_baseline and loss.has_schemes:
            answer = test.predictions(
                unpacked(score.winners, len(test.classes))[None].astype(float)
            )
            again = sums(answer, loss.of_baseline(answer, weka_vote(answer)))
            if not np.allclose(again, score.sums["votes"], equal_nan=True):
                return False
    return True


def _outvoted(records: Mapping[FoldId, FoldRecord]) -> list[FoldId]:
    """A model has one command line on all its folds, and all models share a fold's test rows."""

    def command_lines(record: FoldRecord) -> Hashable:
        return tuple(score.weka_keys for score in record.scores.values())

    def test_rows(record: FoldRecord) -> Hashable:
        test = record.test
        return hash((test.rows.tobytes(), test.labels.tobytes(), test.weights.tobytes()))

    by_model = _without_majority(records, lambda fold: fold[:2], command_lines)
    by_split = _without_majority(records, lambda fold: (fold.dataset, *fold[2:]), test_rows)
    return list(dict.fromkeys((*by_model, *by_split)))


def _without_majority(
    records: Mapping[FoldId, FoldRecord],
    group_of: Callable[[FoldId], Hashable],
    claim_of: Callable[[FoldRecord], Hashable],
) -> Iterator[FoldId]:
    claims = {fold: (group_of(fold), claim_of(record)) for fold, record in records.items()}
    sizes, agreeing = Counter(map(group_of, records)), Counter(claims.values())
    return (fold for fold, claim in claims.items() if 2 * agreeing[claim] <= sizes[claim[0]])
