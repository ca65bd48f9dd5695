"""Whether a stack can be learned, as far as that is known before training."""

import math

from weka_gudel.core.stack import LEAST_ROWS, MOST_CLASSES, too_few_rows
from weka_gudel.errors import InputError, quoted
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.request import Request


def check_stackable(request: Request, manifest: Manifest) -> None:
    if not request.stacks:
        return
    if request.is_bvd:
        raise InputError("bvd does not stack. gudel run --stack does.")
    if not request.loss.has_schemes:
        instead = "needs classes" if request.loss.is_for_numbers else "has --metrics log_loss,brier"
        raise InputError(
            f"The loss function {request.loss.name!r} combines the members itself, so it cannot "
            f"go with the stack, which {instead}."
        )
    for spec in request.settings["ensembles"]:
        if spec in manifest.ensembles and not manifest.ensembles[spec].draws_bootstraps:
            raise InputError(
                f"The stack learns from the rows that bootstraps leave out, and {quoted(spec)} has "
                "no bootstraps. Give it as --baseline, or bag it with -W."
            )
        if request.settings["filters"] or request.settings["label_noise"]:
            raise InputError("The stack does not go with a filtered --ensemble. Give -W.")
    for entry in (
        manifest.datasets[name] for name in request.datasets if name in manifest.datasets
    ):
        if len(entry.classes) > MOST_CLASSES:
            raise InputError(
                f"{entry.name} has {len(entry.classes)} classes, and the stack takes at most "
                f"{MOST_CLASSES}: it learns a weight for each pair. Use another scheme."
            )


def check_rows_to_stack(request: Request, source: str, labelled_rows: float) -> None:
    """By the number that the smallest bag can be expected to leave out of a training fold."""
    if not (request.stacks and request.settings["learners"]):
        return
    always_drawn = (1 - math.exp(-request.settings["bag_percent"] / 100)) ** min(
        request.settings["members"]
    )
    if (expected := round(labelled_rows * (1 - always_drawn))) < LEAST_ROWS:
        raise InputError(f"{source}: {too_few_rows(f'there would be about {expected}')}")
