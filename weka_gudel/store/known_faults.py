"""The numbers that earlier releases stored wrongly. A folder shows them until it is resumed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.revisions import OF_FORMULAS, of_learner
from weka_gudel.store.records import Records

_AREAS = ("roc_auc", "average_precision")
_LOW_RATE = re.compile(r"BoostedTrees\b.* -L (0\.[0-4]|[0-9.]+E-)")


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
