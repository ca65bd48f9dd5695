"""Weka classifiers, from the words that name them."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from weka_gudel.bridge.jvm import java, translated
from weka_gudel.bridge.tables import to_instances
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Kind
from weka_gudel.errors import InputError, quoted, suggestion

# Weka's search for a class by its short name clears a cache that all threads share.
_search_lock = threading.Lock()
_CLASSIFIER = "weka.classifiers.Classifier"


@dataclass(frozen=True)
class Command:
    """A Weka command line in full: the class, and every option as Weka spells it."""

    class_name: str
    options: tuple[str, ...]
    version_id: str


def resolve(spec: str) -> Command:
    """Complete a classifier's SPEC, such as "J48 -C 0.1", or say what is wrong with it."""
    with translated(InputError, f"Learner {quoted(spec)}: "):
        words = split_options(spec)
        if not words:
            raise InputError("A learner's SPEC is empty. Name a Weka classifier, such as J48.")
        classifier = template(words[0], tuple(words[1:]))
        has_options = isinstance(classifier, java("weka.core.OptionHandler"))
        options = tuple(str(word) for word in classifier.getOptions()) if has_options else ()
        stream_class = java("java.io.ObjectStreamClass").lookupAny(classifier.getClass())
        return Command(
            str(classifier.getClass().getName()),
            tuple(filter(None, options)),
            str(stream_class.getSerialVersionUID()),
        )


def split_options(text: str) -> list[str]:
    return [str(word) for word in java("weka.core.Utils").splitOptions(text)]


def join_options(words: tuple[str, ...]) -> str:
    """Quote words as Weka's command line and its Experimenter do."""
    return str(java("weka.core.Utils").joinOptions(words))


@cache
def template(name: str, options: tuple[str, ...]) -> Any:
    """An untrained classifier, to be copied and never trained itself."""
    with _search_lock:
        classifier = java("weka.core.WekaPackageClassLoaderManager").objectForName(_class(name))
        unread = java("java.lang.String")[:](options)
        try:
            with translated(InputError, f"Learner {quoted(' '.join([name, *options]))}: "):
                if isinstance(classifier, java("weka.core.OptionHandler")):
                    classifier.setOptions(unread)
                java("weka.core.Utils").checkForRemainingOptions(unread)
        except InputError as error:
            raise InputError(f"{error}. {_valid_options(classifier)}") from None
    return classifier


def check_capable(learners: Mapping[str, Command], dataset: Dataset) -> None:
    """Refuse data that one of the learners, given by their SPECs, cannot take."""
    with translated():
        instances = to_instances(dataset.table, dataset.class_index)
    for spec, command in learners.items():
        refusal = f"{dataset.table.source}: {quoted(spec)} cannot take"
        with translated(InputError, f"{refusal} this data. "):
            capabilities = template(command.class_name, command.options).getCapabilities()
            if not capabilities.test(instances):
                raise InputError(f"{refusal} {_culprit(capabilities, instances, dataset)}")


def _culprit(capabilities: Any, instances: Any, dataset: Dataset) -> str:
    """Weka says which kind of column it cannot handle, but not which column."""
    reason = str(capabilities.getFailReason().getMessage()).split(": ", 1)[-1].rstrip("!.")
    for index, column in enumerate(dataset.table.columns):
        is_class = index == dataset.class_index
        if capabilities.test(instances.attribute(index), is_class):
            continue
        if is_class:
            return f"the class {quoted(column.name)}. {reason}."
        remedy = ", or take it as labels with --nominal" if column.kind is Kind.TEXT else ""
        return f"the column {quoted(column.name)}. {reason}. Leave it out with --ignore{remedy}."
    return f"this data. {reason}."


def _class(name: str) -> str:
    found = java("weka.Run").findSchemeMatch(java(_CLASSIFIER).class_, name, False, True)
    matches = sorted(match for match in map(str, found) if f".{match}".endswith(f".{name}"))
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"The learner {quoted(name)} could be {' or '.join(matches)}.")
    known = java("weka.core.ClassDiscovery").find("weka.classifiers.")
    short_names = [str(known_class).rpartition(".")[2] for known_class in known]
    short_names = [short for short in short_names if short != name and "$" not in short]
    raise InputError(
        f"Unknown learner {quoted(name)}.{suggestion(name.rpartition('.')[2], short_names)} "
        "Name a Weka classifier, such as J48 or weka.classifiers.lazy.IBk."
    )


def _valid_options(classifier: Any) -> str:
    if not isinstance(classifier, java("weka.core.OptionHandler")):
        return "It has no options."
    options = java("java.util.Collections").list(classifier.listOptions())
    flags = [word for option in options for word in str(option.synopsis()).split()[:1]]
    return f"Its options are {' '.join(dict.fromkeys(f for f in flags if f.startswith('-')))}."
