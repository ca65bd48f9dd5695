"""Every option of a run, declared once for Python, the command line and TOML."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from weka_gudel.core.custom import OwnFunction, name_of
from weka_gudel.core.losses import BASES, LOSSES, ZERO_ONE, Loss, loss_named
from weka_gudel.core.metrics import METRICS
from weka_gudel.core.schemes import PAPER_SCHEMES, SCHEMES
from weka_gudel.core.stack import STACKED
from weka_gudel.core.ties import TIE_RULES
from weka_gudel.core.weights import WEIGHTINGS
from weka_gudel.data.costs import ByLabel, Matrix
from weka_gudel.data.notation import NOTATIONS
from weka_gudel.data.reading import Reading
from weka_gudel.errors import InputError, one_of, quoted, suggestion
from weka_gudel.learners.recipe import is_sklearn
from weka_gudel.spec import parsers
from weka_gudel.spec.custom import built_in_or_own
from weka_gudel.spec.keys import function_key
from weka_gudel.spec.parsers import Parser, choice, several, whole
from weka_gudel.spec.request import READING

_log = logging.getLogger(__name__)

DEFAULT_FOLDS = 10
# What `gudel fit` stacks unless it is told otherwise, as GudelStack does. docs/study.md says why.
DEFAULT_POOL = (
    *("J48", "NaiveBayes", "RandomTree"),
    'FilteredClassifier -F "ReservoirSample -Z 1000" -W Logistic -- -R 1 -M 20 -C',
    "FilteredClassifier -F RandomProjection -W RandomTree",
)
DEFAULT_MEMBERS = 50
ENSEMBLE_WEIGHTINGS = ("uniform", "ensemble")
# The options that take a user's own functions, and what each such function is.
ROLES = {"schemes": "scheme", "weightings": "weighting"}
_OR_OWN = "or your own as FILE.py:FUNCTION or MODULE:FUNCTION, whose code is run."


class Declaration(NamedTuple):
    """`usage` is the flags, then the value's placeholder unless the option is a switch.

    A SPEC or LIST may be repeated. A setting is an option on which stored results depend.
    `otherwise` words, for the help, the default that another option implies, by that one's name.
    """

    default: object
    usage: str
    parse: Parser[object]
    help: str
    is_setting: bool = True
    otherwise: Mapping[str, str] = {}

    @property
    def flags(self) -> list[str]:
        return [word for word in self.usage.split() if word.startswith("-")]

    @property
    def placeholder(self) -> str | None:
        last = self.usage.split()[-1]
        return None if last.startswith("-") else last


def _option(
    default: object,
    usage: str,
    parse: Parser[object],
    help: str,
    setting: bool = True,
    **otherwise: str,
) -> Any:
    declaration = Declaration(default, usage, parse, help, setting, otherwise)
    return field(default=default, metadata={"declaration": declaration})


def _list_of(parse: Parser[object]) -> Parser[object]:
    return several(parse, commas=True, least=1)


_WORDS = several(parsers.text, commas=True)
_SPECS = several(parsers.spec, commas=False)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Checked options. Build them with `parse`."""

    # fmt: off
    class_: str | None = _option(
        None, "-c --class WHICH", parsers.text,
        "The class column: last (the default), first, a number from 1, or a name.")
    ignore: tuple[str, ...] = _option(
        (), "--ignore LIST", _WORDS,
        "Columns to leave out, by name or number.")
    nominal: tuple[str, ...] = _option(
        (), "--nominal LIST", _WORDS,
        "Columns whose values are labels, even if they look like numbers.")
    text: tuple[str, ...] = _option(
        (), "--text LIST", _WORDS,
        "Columns of free text, for a filter such as StringToWordVector.")
    missing: tuple[str, ...] = _option(
        (), "--missing LIST", _WORDS,
        "Values that mean missing, in any column, such as NA,-999.")
    encoding: str | None = _option(
        None, "--encoding NAME", parsers.encoding,
        "The files' encoding, if not UTF-8, UTF-16 or Windows-1252.")
    delimiter: str | None = _option(
        None, "--delimiter C", parsers.delimiter,
        "What separates a CSV file's cells: a character, tab or space.")
    decimal: str | None = _option(
        None, "--decimal MARK", choice("decimal mark", NOTATIONS),
        "Point or comma, for a CSV file whose numbers, such as 1,234, could mean either.")
    header: bool | None = _option(
        None, "--header/--no-header", parsers.switch,
        "Whether a CSV file's first row names the columns.")
    quote: str | None = _option(
        None, "--quote KIND", choice("kind of quote", ("double", "single", "none")),
        "What quotes a CSV file's cells: double, single as Weka writes them, or none.")
    keep_rows: bool = _option(
        False, "--keep-rows/--no-keep-rows", parsers.switch,
        "Take each row of a CSV file as it is, even if it looks like a total, a header or a note.")
    filters: tuple[str, ...] = _option(
        (), "--filter SPEC", _SPECS,
        "A Weka filter, fitted on each training fold. Repeatable.")
    label_noise: int = _option(
        0, "--label-noise P", whole(0, 100),
        "Change P% of the labels in each training fold.")

    learners: tuple[str, ...] = _option(
        ("J48", "NaiveBayes"), "-W --learner SPEC", several(parsers.spec, commas=False, least=1),
        'What to bag, such as "J48 -C 0.1" or "sklearn:GaussianNB". Repeatable.',
        loss_function="REPTree with --loss-function squared", ensembles="none with --ensemble")
    members: tuple[int, ...] = _option(
        (10,), "-I --members LIST", _list_of(whole(1, 100_000)),
        "Bag sizes. Only the largest is trained; the others are its prefixes.")
    bag_percent: int = _option(
        100, "-P --bag-percent P", whole(1, 100),
        "The size of each bootstrap, as a percentage of the training fold.")
    bag_seed: int = _option(
        1, "--bag-seed N", whole(0),
        "Bagging's own seed.")
    ensembles: tuple[str, ...] = _option(
        (), "--ensemble SPEC", _SPECS,
        "Another Weka ensemble with all its options, or one of scikit-learn's. Repeatable.")
    baselines: tuple[str, ...] = _option(
        (), "--baseline SPEC", _SPECS,
        "Any classifier, scored on the same folds. Repeatable.")

    folds: int | None = _option(
        None, "-x --folds N", whole(2),
        f"Cross-validation folds; {DEFAULT_FOLDS} unless -T, --split-percentage or --fold-column "
        "is given.")
    seed: int = _option(
        1, "-s --seed N", whole(0),
        "The first run's seed, for folds and random ties. Each further run adds 1.")
    runs: int = _option(
        1, "--runs N", whole(1, 10_000),
        "How often to repeat the cross-validation or the split.")
    group: str | None = _option(
        None, "--group COLUMN", parsers.column,
        "Rows with one value here, such as a patient's, stay in one fold. It is not a feature.")
    fold_column: str | None = _option(
        None, "--fold-column COLUMN", parsers.column,
        "Your own folds: each value here is tested in turn. It is not a feature.")
    # Not a setting: the data's hash covers the test file, wherever it lies.
    test: object = _option(
        None, "-T --test FILE", parsers.as_given,
        "Test on this file, in place of folds.", setting=False)
    split_percentage: float | None = _option(
        None, "--split-percentage P", parsers.percentage,
        "Train on P% of the shuffled rows and test on the rest, in place of folds.")

    schemes: tuple[str | OwnFunction, ...] = _option(
        PAPER_SCHEMES, "--schemes LIST", _list_of(built_in_or_own("scheme", [*SCHEMES, STACKED])),
        f"Voting schemes; also {', '.join(list(SCHEMES)[len(PAPER_SCHEMES):])}, {_OR_OWN}")
    stack: bool = _option(
        False, "--stack/--no-stack", parsers.switch,
        "Add the scheme stacked, which is learned out of bag, and a bag of all learners' members.")
    weightings: tuple[str | OwnFunction, ...] = _option(
        ("uniform", "accuracy"), "--weightings LIST",
        _list_of(built_in_or_own("weighting", WEIGHTINGS)),
        f"Member weights: {', '.join(WEIGHTINGS)}, {_OR_OWN}",
        loss_function="uniform with --loss-function squared",
        ensembles=f"{' and '.join(ENSEMBLE_WEIGHTINGS)} for an --ensemble")
    ties: tuple[str, ...] = _option(
        ("random",), "--ties LIST", _list_of(choice("tie rule", TIE_RULES)),
        f"Tie rules: {', '.join(TIE_RULES)}. Weka's is first; split compares schemes best.")
    basis: str = _option(
        "votes", "--basis BASIS", choice("basis", BASES),
        "Measure members by each scheme's votes, or by their beliefs, which all schemes share.")
    loss_function: str = _option(
        ZERO_ONE.name, "--loss-function NAME", choice("loss function", LOSSES),
        "brier or log score the probabilities; squared predicts a numeric target.",
        cost_matrix="cost with --cost-matrix")
    cost_matrix: Matrix | ByLabel | None = _option(
        None, "--cost-matrix FILE", parsers.cost_matrix,
        "Vote for the least expected cost. Weka's cost file, or as '[0 1; 5 0]', or by true and "
        """predicted label as '{"sick": {"healthy": 5}}'.""")

    metrics: tuple[str, ...] = _option(
        (), "--metrics LIST", several(choice("metric", METRICS), commas=True),
        f"More to report beside the loss: {', '.join(METRICS)}.")
    positive: str | None = _option(
        None, "--positive LABEL", parsers.label,
        "Of two classes, the one that precision, recall, f1 and the areas are of; else the rarer.")

    out: Path | None = _option(
        None, "-o --out DIR", parsers.path,
        "Write a results folder, or add to one. Without it, nothing is written.", setting=False)
    fit_budget: int | None = _option(
        None, "--fit-budget SIZE", parsers.size,
        "Room in the folder for fits, which spare later training; 2g by default.", setting=False)
    keep_members: bool = _option(
        False, "--keep-members/--no-keep-members", parsers.switch,
        "Keep each member's distributions, whatever the budget.")
    instances: bool = _option(
        False, "--instances/--no-instances", parsers.switch,
        "Write instances.arff, with each row's prediction and terms.")
    curves: bool = _option(
        False, "--curves/--no-curves", parsers.switch,
        "Also score every prefix of the bag.")
    report: bool = _option(
        True, "--report/--no-report", parsers.switch,
        "Write report.html and its figures. gudel report can do so later.", setting=False)
    progress: bool = _option(
        True, "--progress/--no-progress", parsers.switch,
        "Show a progress bar if standard error is a terminal.", setting=False)

    jobs: int | None = _option(
        None, "-j --jobs N", whole(1, 1024),
        "Threads; all cores by default. They change no result.", setting=False)
    stock: bool = _option(
        False, "--stock/--no-stock", parsers.switch,
        "Use Weka's own learners, never the faster equivalents. It changes no result.",
        setting=False)
    scheduler: str | None = _option(
        None, "--scheduler ADDRESS", parsers.text,
        "Run the folds on a Dask cluster.", setting=False)
    heap: str | None = _option(
        None, "--heap SIZE", parsers.heap,
        "Java's memory, such as 4g; a quarter of the machine's by default.", setting=False)
    # fmt: on

    # Bags and other ensembles then each get their own.
    has_default_weightings: bool = False

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> "Options":
        """Check the options that a user gave. None stands for "not given"."""
        values = parsed(given)
        resamplings = [flag_of(name) for name in RESAMPLING_OPTIONS if name in values]
        if len(resamplings) > 1:
            raise InputError(f"{' and '.join(resamplings)} exclude each other. Give only one.")
        options = cls(**_implied(values) | values)
        options._check_together()
        return options

    @property
    def loss(self) -> Loss:
        return loss_named(self.loss_function, self.cost_matrix)

    @property
    def specs(self) -> tuple[str, ...]:
        return *self.learners, *self.ensembles, *self.baselines

    def reading(self) -> Reading:
        return Reading(**{name: getattr(self, name) for name in READING_OPTIONS[1:]})

    def settings(self) -> dict[str, object]:
        """What stored results depend on, as JSON holds it."""
        names = (name for name, declared in DECLARATIONS.items() if declared.is_setting)
        values = {key_of(name): getattr(self, name) for name in names}
        return dict(json.loads(json.dumps(values, default=name_of)))

    def own_functions(self) -> dict[str, OwnFunction]:
        return {
            function_key(role, entry.name): entry
            for option, role in ROLES.items()
            for entry in getattr(self, option)
            if isinstance(entry, OwnFunction)
        }

    def for_dataset(self, own: Mapping[str, object]) -> "Options":
        """With the options that one data set has for itself."""
        for name in own:
            one_of("option of a data set", name, DATASET_OPTIONS)
        options = replace(self, **parsed(own))
        options._check_together()
        return options

    def _check_together(self) -> None:
        if self.fold_column and (
            self.group or self.runs > 1 or self.test is not None or self.split_percentage
        ):
            raise InputError(
                "--fold-column fixes the folds, so --group, --runs, --test and --split-percentage "
                "cannot go with it."
            )
        estimators = [spec for spec in self.specs if is_sklearn(spec)]
        if estimators and (self.filters or self.label_noise):
            raise InputError(
                f"--filter and --label-noise work inside Weka, so not for {quoted(estimators[0])}. "
                "Put such steps into a Pipeline."
            )
        if self.group and self.test is not None:
            raise InputError("--test cuts no folds, so --group cannot go with it. Use --ignore.")
        if self.test is not None and self.runs > 1:
            raise InputError("--runs would repeat one and the same test file. Leave it out.")
        if self.seed + self.runs - 1 > parsers.LARGEST_JAVA_INT:
            raise InputError(f"The last run's seed must not pass {parsers.LARGEST_JAVA_INT}.")
        if self.loss.is_for_numbers and (self.instances or self.label_noise):
            raise InputError("--instances and --label-noise need classes, not a numeric target.")
        if self.instances and self.out is None:
            raise InputError("--instances writes a file, so it needs a folder: add -o DIR.")


def parsed(given: Mapping[str, object]) -> dict[str, Any]:
    """Check each option by itself, and leave out those that are None."""
    values: dict[str, Any] = {}
    for name, value in given.items():
        if name not in DECLARATIONS:
            raise InputError(f"Unknown option {quoted(name)}.{suggestion(name, DECLARATIONS)}")
        if value is not None:
            values[name] = DECLARATIONS[name].parse(flag_of(name), value)
    for option in ROLES:
        names = [entry.name for entry in values.get(option, ()) if isinstance(entry, OwnFunction)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"Two {option} are named {quoted(twice[0])}. Rename one.")
    return values


def warn_of_unused(values: Mapping[str, Any], loss: Loss) -> None:
    unused = [flag_of(name) for name in ("schemes", "ties", "basis") if name in values]
    if unused and not loss.has_schemes:
        _log.warning("This loss combines the members itself, so %s does nothing.", unused[0])


def _implied(values: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults that depend on other options."""
    loss = loss_named(values.get("loss_function"), values.get("cost_matrix"))
    implied: dict[str, Any] = {"loss_function": loss.name}
    if not any(name in values for name in RESAMPLING_OPTIONS):
        implied["folds"] = DEFAULT_FOLDS
    warn_of_unused(values, loss)
    if loss.is_for_numbers:
        implied |= {"learners": ("REPTree",), "weightings": ("uniform",)}
    if values.get("ensembles") and "learners" not in values:
        for name in ("members", "bag_percent", "bag_seed", "curves"):
            if values.get(name):
                raise InputError(
                    f"--ensemble's SPEC is complete, so {flag_of(name)} cannot go with it. For a "
                    "bag beside it, add -W."
                )
        implied |= {"learners": (), "weightings": ENSEMBLE_WEIGHTINGS}
    elif values.get("ensembles") and "weightings" not in values:
        implied["has_default_weightings"] = True
    return implied


READING_OPTIONS = ("class_", *READING[1:])
# How a file is written, as against what its columns are.
FILE_OPTIONS = ("missing", "encoding", "delimiter", "decimal", "header", "quote", "keep_rows")
_OF_UNCUT_DATA = ("class_", "ignore", "nominal", "text", *FILE_OPTIONS)
FITTING_OPTIONS = ("cost_matrix", "bag_percent", "bag_seed", *_OF_UNCUT_DATA, "jobs", "heap")
TRIAL_OPTIONS = (
    *_OF_UNCUT_DATA,
    *("learners", "members", "bag_percent", "seed", "schemes", "ties", "loss_function"),
    *("out", "fit_budget", "report", "progress", "jobs", "stock", "scheduler", "heap"),
)
SCORING_OPTIONS = (
    *("members", "schemes", "stack", "weightings", "ties", "basis", "instances", "curves"),
    *("metrics", "positive", "report", "progress", "jobs"),
)
DATASET_OPTIONS = (*READING_OPTIONS, "positive")
RESAMPLING_OPTIONS = ("folds", "test", "split_percentage", "fold_column")
DECLARATIONS: dict[str, Declaration] = {
    option.name: option.metadata["declaration"] for option in fields(Options) if option.metadata
}


def flag_of(name: str) -> str:
    """The long flag, by which messages call an option."""
    return DECLARATIONS[name].flags[-1].partition("/")[0]


def key_of(name: str) -> str:
    """The option's name in files, where "class" needs no underscore."""
    return name.rstrip("_")
