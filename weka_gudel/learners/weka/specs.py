"""Weka's classifiers and filters, from the words that name them."""

import re
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from weka_gudel.callers import Option
from weka_gudel.errors import InputError, quoted, suggestion
from weka_gudel.learners.recipe import Command, join_options
from weka_gudel.learners.weka.jvm import java, translated

# Weka's search for a class by its short name clears a cache that all threads share.
_search_lock = threading.RLock()


class Role(NamedTuple):
    """What a SPEC has to name."""

    noun: str
    base_class: str
    example: str


LEARNER = Role("learner", "weka.classifiers.Classifier", "J48 or weka.classifiers.lazy.IBk")
FILTER = Role("filter", "weka.filters.Filter", "Normalize or supervised.attribute.Discretize")
_ITERATED = "weka.classifiers.IteratedSingleClassifierEnhancer"
_OURS = (
    "weka.classifiers.meta.GudelBagging",
    "weka.classifiers.meta.GudelStack",
    "weka.classifiers.trees.BoostedTrees",
    "weka.classifiers.trees.LeafwiseTrees",
    "weka.classifiers.trees.ObliqueTree",
    "weka.classifiers.functions.RidgeModel",
    "weka.classifiers.functions.NeuralNet",
)
# For any other name, Weka's search reads the index of every jar first, which takes a while.
_AT_HAND = {
    LEARNER: (
        "weka.classifiers.trees.J48",
        "weka.classifiers.trees.RandomTree",
        "weka.classifiers.trees.RandomForest",
        "weka.classifiers.bayes.NaiveBayes",
        "weka.classifiers.bayes.NaiveBayesMultinomial",
        *_OURS,
    ),
    FILTER: ("weka.filters.unsupervised.attribute.AddNoise",),
}


def resolve(spec: str, role: Role = LEARNER) -> Command:
    """Complete a SPEC, such as "J48 -C 0.1", or say what is wrong with it."""
    with translated(InputError, f"{role.noun.capitalize()} {quoted(spec)}: "):
        words = split_options(spec)
        if not words:
            raise InputError(f"A {role.noun}'s SPEC is empty. Name one such as {role.example}.")
        scheme = _configured(words[0], tuple(words[1:]), role)
        options = scheme.getOptions() if _has_options(scheme) else ()
        name = str(scheme.getClass().getName())
        return Command(name, tuple(str(word) for word in options if word), version_id(name))


def version_id(class_name: str) -> str:
    """What the Experimenter records as a scheme's version."""
    return str(
        java("java.io.ObjectStreamClass").lookupAny(_loaded(class_name)).getSerialVersionUID()
    )


def new(class_name: str) -> Any:
    """An object of the class, with its defaults."""
    return _loaded(class_name).getConstructor().newInstance()


def _loaded(class_name: str) -> Any:
    if class_name in _OURS:  # Weka's search misses them in a JVM that another program started.
        return java(class_name).class_
    return java("weka.core.WekaPackageClassLoaderManager").forName(class_name)


def template(command: Command, role: Role = LEARNER) -> Any:
    """The command's Java object, to be copied and never trained itself."""
    return _configured(command.class_name, command.options, role)


def code_of(command: Command, role: Role) -> tuple[bool, list[Path]]:
    """Whether it runs one of our own learners, and the jars and folders of other people's code."""
    if (
        role is LEARNER
        and command.class_name in _AT_HAND[LEARNER]
        and command.class_name not in _OURS
    ):
        return False, []  # Looking inside would slow a plain run.
    from urllib.request import url2pathname

    provenance, scheme = java("gudel.bridge.Provenance"), template(command, role)
    paths = [
        Path(url2pathname(str(url).removeprefix("file:"))) for url in provenance.codeIn(scheme)
    ]
    return bool(provenance.holdsOwnLearner(scheme)), paths


def has_fast_equivalent(learner: Command, in_bag: bool = True, for_numbers: bool = False) -> bool:
    """Weka's Bagging and RandomForest have one too, unless they are to be bagged in turn."""
    return bool(java("gudel.bridge.FastCommittee").covers(template(learner), in_bag, for_numbers))


def split_options(text: str) -> list[str]:
    return [str(word) for word in java("weka.core.Utils").splitOptions(text)]


@cache
def _configured(name: str, options: tuple[str, ...], role: Role) -> Any:
    context = f"{role.noun.capitalize()} {quoted(' '.join([name, *options]))}: "
    with _search_lock:
        scheme = new(_class(name, role))
        unread = java("java.lang.String")[:](options)
        # Weka matches an inner learner by its ending, and so takes Bagging for GudelBagging too.
        for index in range(1, len(options)):
            if options[index - 1] == "-W" and options[index].isalpha():
                with suppress(InputError):
                    unread[index] = _class(options[index], LEARNER)
        try:
            with translated(InputError, context):
                if _has_options(scheme):
                    set_options(scheme, unread)
                java("weka.core.Utils").checkForRemainingOptions(unread)
        except InputError as error:
            hint = _misplaced(name, options, unread) if "Illegal options" in str(error) else ""
            if any(word.startswith("'") for word in options):
                hint = "Inside a SPEC, Weka takes only double quotes. "
            elif any(re.fullmatch(r"\{\w+\}", word) for word in options):
                hint = f"A name in braces needs {Option('sweep')}. "
            raise InputError(f"{str(error).rstrip('. ')}. {hint}{_valid_options(scheme)}") from None
        if isinstance(scheme, java(_ITERATED)) and scheme.getNumIterations() < 1:
            raise InputError(f"{context}it would have no members. Give it at least one.")
    return scheme


def set_options(scheme: Any, words: Any) -> None:
    """Our ensembles get our learners from here, since Weka's search may miss them."""
    flag = {"GudelStack": "-B", "GudelBagging": "-W"}.get(scheme.getClass().getSimpleName())
    end = [*words, "--"].index("--")
    places = [place + 1 for place in range(end - 1) if words[place] == flag]
    specs = [" ".join([words[place], join_options(words[end + 1 :])]) for place in places]
    if not any(spec.startswith(_OURS) for spec in specs):
        scheme.setOptions(words)
        return
    learners = [template(resolve(spec)) for spec in specs]
    for place in (*places, *(place - 1 for place in places), *range(end, len(words))):
        words[place] = ""
    scheme.setOptions(words)
    if flag == "-B":
        scheme.setClassifiers(learners)
    else:
        scheme.setClassifier(learners[0])


def _misplaced(name: str, options: tuple[str, ...], unread: Any) -> str:
    """Options that are left over may be meant for the inner scheme that is named before them."""
    left = [index for index, word in enumerate(unread) if word]
    if not left or "--" in options[: left[0]]:
        return ""
    inner = [n for n in range(1, left[0]) if re.fullmatch(r"[\w.]*[A-Z]\w*[a-z0-9]\w*", options[n])]
    if not inner:
        return ""
    place, stray = inner[-1], [options[index] for index in left]
    words = [word for index, word in enumerate(options) if index not in left]
    if options[place - 1] == "-W":
        how, words = "after --", [*words, "--", *stray]
    else:
        how, words[place] = "in quotes with it", " ".join([words[place], *stray])
    return f"The options of {options[place]} go {how}: {join_options([name, *words])}. "


def _class(name: str, role: Role) -> str:
    ending = "." + name.lstrip(".")
    if at_hand := [known for known in _AT_HAND[role] if f".{known}".endswith(ending)]:
        return at_hand[0]
    found = java("weka.Run").findSchemeMatch(java(role.base_class).class_, name, False, True)
    matches = sorted(match for match in map(str, found) if f".{match}".endswith(ending))
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"The {role.noun} {quoted(name)} could be {' or '.join(matches)}.")
    known = java("weka.core.ClassDiscovery").find(role.base_class.rpartition(".")[0])
    short_names = [str(known_class).rpartition(".")[2] for known_class in known]
    short_names = [short for short in short_names if short != name and "$" not in short]
    raise InputError(
        f"Unknown {role.noun} {quoted(name)}.{suggestion(name.rpartition('.')[2], short_names)} "
        f"Name one of Weka's, such as {role.example}."
    )


def _has_options(scheme: Any) -> bool:
    return isinstance(scheme, java("weka.core.OptionHandler"))


def _valid_options(scheme: Any) -> str:
    if not _has_options(scheme):
        return "It has no options."
    options = java("java.util.Collections").list(scheme.listOptions())
    flags = [word for option in options for word in str(option.synopsis()).split()[:1]]
    return f"Its options are {' '.join(dict.fromkeys(f for f in flags if f.startswith('-')))}."
