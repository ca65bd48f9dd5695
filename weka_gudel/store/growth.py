"""How a folder's manifest grows: what a command may add, and how its requests stay few."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from weka_gudel.callers import Option
from weka_gudel.errors import listed, quoted
from weka_gudel.spec.declarations import Scope
from weka_gudel.spec.keys import ResultKey
from weka_gudel.spec.manifest import FORMAT_VERSION, Manifest
from weka_gudel.spec.options import STORED
from weka_gudel.spec.request import Request, spanning
from weka_gudel.store.records import Extras, Records


def conflicts(stored: Manifest, wanted: Manifest) -> Iterator[str]:
    """What would change the meaning of a stored row."""
    if stored.span.is_bvd != wanted.span.is_bvd:
        yield f"it was made by gudel {'bvd' if stored.span.is_bvd else 'run'}"
        return
    with_bags = bool(stored.options.learners and wanted.options.learners)
    before, now = stored.span.fixed(with_bags), wanted.span.fixed(with_bags)
    for name in before | now:
        if before.get(name) != now.get(name):
            was, is_now = (_shown(getattr(side.options, name)) for side in (stored, wanted))
            yield f"{name.removeprefix('bvd_')} was {was} and is now {is_now}"
    yield from _of_data(stored, wanted)
    if stored.versions["weka"] != wanted.versions["weka"]:
        yield f"Weka was {stored.versions['weka']} and is now {wanted.versions['weka']}"
        return
    for spec, command in wanted.commands.items():
        if stored.commands.get(spec, command) != command:
            yield f"{quoted(spec)} now stands for another learner, or another version of it"


def _of_data(stored: Manifest, wanted: Manifest) -> Iterator[str]:
    changed = []
    for name, entry in wanted.datasets.items():
        earlier = stored.datasets.get(name, entry)
        if earlier.sha256 == entry.sha256:
            if earlier.bag_groups != entry.bag_groups:
                yield f"bag_groups was {_shown(bool(earlier.bag_groups))} for {quoted(name)}"
            if earlier.was_searched and stored.options.pool:
                for column in {*earlier.identifiers} ^ {*entry.identifiers}:
                    yield f"the pool had another {Option('use')} for {quoted(column)}"
            continue
        if all(
            getattr(earlier, cut) == getattr(entry, cut) for cut in ("group", "fold_column", "time")
        ):
            changed.append(name)
        else:
            yield (
                f"the folds of {quoted(name)} were cut by another {Option('group')}, "
                f"{Option('fold_column')} or {Option('time')}"
            )
    if changed:
        yield f"the data of {listed(changed)} has changed"


def grown(stored: Manifest, wanted: Manifest) -> Manifest:
    """The earlier requests stay, so that their results stand while the new ones are unfinished."""
    # A name that was a function's may now be a combiner's.
    now = {code: code for code in (*wanted.options.schemes, *wanted.options.metrics)}
    earlier = (
        r.changed(
            basis=wanted.options.basis,
            schemes=tuple(now.get(s, s) for s in r.options.schemes),
            metrics=tuple(now.get(m, m) for m in r.options.metrics),
        )
        for r in stored.requests
    )
    asked_again = [(request.datasets, request.options) for request in wanted.requests]
    others = [r for r in earlier if (r.datasets, r.options) not in asked_again]
    datasets = {
        name: replace(entry, positive=entry.positive or stored.datasets.get(name, entry).positive)
        for name, entry in wanted.datasets.items()
    }
    return Manifest(
        requests=(*others, *wanted.requests),
        datasets=stored.datasets | datasets,
        models=tuple(
            {(m.learner, m.use, m.swept): m for m in stored.models + wanted.models}.values()
        ),
        folds=stored.folds,
        versions=wanted.versions,
        commands=stored.commands | wanted.commands,
        ensembles=stored.ensembles | wanted.ensembles,
        filters=stored.filters | wanted.filters,
        version_ids=stored.version_ids | wanted.version_ids,
        revisions=stored.revisions | wanted.revisions,
        format_version=FORMAT_VERSION,
    )


def settled(manifest: Manifest, records: Records, latest: tuple[Request, ...]) -> Manifest:
    """Drop the requests that add nothing to finished ones, and join those that make one.

    The `latest` stay while they are unfinished, so that the folder says what it lacks.
    """
    requests = list(manifest.requests)
    if len(requests) == 1:
        return manifest
    finished = [request for request in requests if _is_finished(manifest, records, request)]
    for request in manifest.requests:
        others = [other for other in finished if other is not request and other in requests]
        may_go = request in finished or request not in latest
        if may_go and _adds_nothing(manifest, records, request, others):
            requests.remove(request)
    while pair := _joinable([request for request in requests if request in finished]):
        finished.append(joined := _joined(pair))
        requests[requests.index(pair[0])] = joined
        requests.remove(pair[1])
    return replace(manifest, requests=tuple(requests))


def _is_finished(manifest: Manifest, records: Records, request: Request) -> bool:
    # Rows' terms on the basis of their day are enough.
    pooled = request.changed(instances=False)
    return all(
        fold in records and records[fold].holds(key, Extras.of(pooled, key))
        for fold in manifest.folds_of(request)
        for key in request.results[fold.model]
    )


def _adds_nothing(
    manifest: Manifest, records: Records, request: Request, others: list[Request]
) -> bool:
    """Whether each score that is stored for the request is one that another asks for too."""
    runs: dict[tuple[str, ResultKey], int] = {}
    switches = request.options.within(Scope.GREATEST) | {"runs": 0}
    for other in sorted(others, key=lambda other: other.runs):
        has_metrics = set(other.options.metrics) >= set(request.options.metrics)
        if has_metrics and all(getattr(other.options, name) >= switches[name] for name in switches):
            for dataset, model in other.pairs():
                runs |= {(dataset, key): other.runs for key in other.results[model]}
    return all(
        fold.run <= runs.get((fold.dataset, key), 0)
        for fold in manifest.folds_of(request)
        if fold in records
        for key in request.results[fold.model]
        if key in records[fold].scores
    )


def _joinable(requests: list[Request]) -> tuple[Request, Request] | None:
    """Two that differ in one list alone ask together for just what their span does."""
    for one, other in combinations(requests, 2):
        left, right = ({"data": r.datasets, **r.options.within(*STORED)} for r in (one, other))
        differing = [name for name in left if left[name] != right[name]]
        is_one_list = len(differing) == 1 and differing[0] in (
            "data",
            *one.options.within(Scope.LIST),
        )
        # Two grids that differ in several names do not make one.
        joined = _joined((one, other))
        is_whole = joined.results.keys() == {*one.results, *other.results}
        if is_one_list and is_whole and one.joins == other.joins == joined.joins:
            return one, other
    return None


def _joined(pair: tuple[Request, Request]) -> Request:
    return replace(spanning(pair), given_joins=None)


def _shown(value: object) -> str:
    if value is None or value == ():
        return "not set"
    return quoted(",".join(map(str, value)) if isinstance(value, tuple) else value)
