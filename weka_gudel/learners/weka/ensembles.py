"""Weka's other ensembles: which can be opened, and what their own rule is."""

from typing import Any

from weka_gudel.errors import InputError, quoted
from weka_gudel.learners.recipe import Command, EnsembleEntry
from weka_gudel.learners.weka.jvm import java
from weka_gudel.learners.weka.specs import template

OPEN_ENSEMBLES = "Bagging, RandomForest, RandomSubSpace, RandomCommittee, AdaBoostM1 and Vote"


def scheme_of(ensemble: Any) -> str | None:
    scheme = java("gudel.bridge.Ensembles").scheme(ensemble)
    return None if scheme is None else str(scheme)


def check_reachable(model: Any, subject: str) -> None:
    if not java("gudel.bridge.Ensembles").isOpen(model):
        raise InputError(
            f"{subject}, whose members cannot be reached. Those of {OPEN_ENSEMBLES} can."
        )


def describe_ensemble(spec: str, command: Command) -> EnsembleEntry:
    """Or refuse one whose members cannot be reached."""
    check_reachable(model := template(command), f"--ensemble names {quoted(spec)}")
    is_vote = isinstance(model, java("weka.classifiers.meta.Vote"))
    loaded = command.options.count("-P")
    size = len(model.getClassifiers()) + loaded if is_vote else int(model.getNumIterations())
    if isinstance(model, java("weka.classifiers.meta.GudelStack")):
        size *= len(model.getClassifiers())
    is_bag = bool(java("gudel.bridge.Ensembles").keepsBootstraps(model))
    return EnsembleEntry(size, is_bag, scheme_of(model))
