"""Every option of a run, declared once for Python, the command line and TOML."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from weka_gudel.callers import Option
from weka_gudel.combiners.registry import LEARNED, STACKED, learns
from weka_gudel.core.custom import Custom
from weka_gudel.core.losses import BASES, LOSSES, ZERO_ONE, Loss, loss_named
from weka_gudel.core.metrics import METRICS
from weka_gudel.core.schemes import PAPER_SCHEMES, SCHEMES
from weka_gudel.core.ties import TIE_RULES
from weka_gudel.core.weights import WEIGHTINGS
from weka_gudel.data.costs import ByLabel, Matrix
from weka_gudel.data.dates import ORDERS
from weka_gudel.data.reading import NONE, Reading
from weka_gudel.errors import InputError, log, one_of, quoted, suggestion
from weka_gudel.learners.learner import Learner, as_learner, learner_of
from weka_gudel.spec import parsers, sweeps
from weka_gudel.spec.custom import built_in_or_custom, code_at
from weka_gudel.spec.declarations import Declaration, Scope, option, refuse_clashes
from weka_gudel.spec.keys import POOL, Setting, Swept
from weka_gudel.spec.parsers import Parser, choice, several, whole
from weka_gudel.spec.targets import CLASSES, NUMBERS, target_of

DEFAULT_FOLDS = 10
ENSEMBLE_WEIGHTINGS = ("uniform", "ensemble")
# The options that take a user's own code, and its role in each.
ROLES = {"schemes": "scheme", "weightings": "weighting", "metrics": "metric"}
# Each way to cut the folds, with the options that it excludes and why.
_CLASHES = {
    "time": ("gives one fixed series of folds", ("fold_column", "test", "runs")),
    "fold_column": ("fixes the folds", ("group", "runs", "test", "split_percentage")),
    "test": ("gives one fixed test set", ("group", "runs")),
}
# Until `Options.at` gives them a value, these may hold a sweep's {NAME}.
_SWEPT_NUMBERS = ("label_noise", "bag_percent")
_OR_CUSTOM = "or your own as FILE.py:FUNCTION or MODULE:FUNCTION, whose code is run."


def _list_of(parse: Parser[object]) -> Parser[object]:
    return several(parse, commas=True, least=1)


BAG_SIZE = whole(1, 100_000)
_WORDS = several(parsers.text, commas=True)
_LEARNERS = several(parsers.learner, commas=False)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The spec of a study, from the parser to the store. Build it with `parse`."""

    # fmt: off
    class_: str | None = option(
        None, "-c --class WHICH", parsers.text,
        "The class column: last (the default), first, a number from 1, or a name.", Scope.READING)
    ignore: tuple[str, ...] = option(
        (), "--ignore LIST", _WORDS,
        "Columns to leave out, by name or number.", Scope.READING)
    use: tuple[str, ...] = option(
        (), "--use LIST", _WORDS,
        "Columns to keep, although they look like identifiers.", Scope.READING)
    nominal: tuple[str, ...] = option(
        (), "--nominal LIST", _WORDS,
        "Columns whose values are labels, even if they look like numbers.", Scope.READING)
    text: tuple[str, ...] = option(
        (), "--text LIST", _WORDS,
        "Columns of free text, for a filter such as StringToWordVector.", Scope.READING)
    missing: tuple[str, ...] = option(
        (), "--missing LIST", _WORDS,
        "Values that mean missing, in any column, such as NA,-999.", Scope.READING)
    encoding: str | None = option(
        None, "--encoding NAME", parsers.encoding,
        "The files' encoding, if not UTF-8, UTF-16 or Windows-1252.", Scope.READING)
    delimiter: str | None = option(
        None, "--delimiter C", parsers.delimiter,
        "What separates a CSV file's cells: a character, tab or space.", Scope.READING)
    decimal: str | None = option(
        None, "--decimal MARK", parsers.decimal_mark,
        "Point or comma, for a CSV file whose numbers, such as 1,234, could mean either.",
        Scope.READING)
    date_order: str | None = option(
        None, "--date-order ORDER", choice("order of dates", ORDERS),
        "dmy, mdy or ymd, for dates such as 01/02/2024 that do not show their order.",
        Scope.READING)
    header: bool | None = option(
        None, "--header/--no-header", parsers.switch,
        "Whether a CSV file's first row names the columns.", Scope.READING)
    sheet: str | None = option(
        None, "--sheet WHICH", parsers.text,
        "The sheet of an Excel file, by name or number; by default the first.", Scope.READING)
    quote: str | None = option(
        None, "--quote KIND", choice("kind of quote", ("double", "single", "none")),
        "What quotes a CSV file's cells: double, single as Weka writes them, or none.",
        Scope.READING)
    keep_rows: bool = option(
        False, "--keep-rows/--no-keep-rows", parsers.switch,
        "Take each row of a CSV file as it is, even if it looks like a total, a header or a note.",
        Scope.READING)
    filters: tuple[str, ...] = option(
        (), "--filter SPEC", several(parsers.spec, commas=False),
        "A Weka filter, fitted on each training fold. Repeatable.")
    label_noise: int = option(
        0, "--label-noise P", sweeps.or_name(whole(0, 100)),
        "Change P% of the labels in each training fold.")

    learners: tuple[Learner, ...] = option(
        CLASSES.learners, "-W --learner SPEC", several(parsers.learner, commas=False, least=1),
        'What to bag, such as "J48 -C 0.1" or "sklearn:GaussianNB". Repeatable.', Scope.LIST,
        loss_function="REPTree with --loss-function squared", ensembles="none with --ensemble")
    members: tuple[int, ...] = option(
        (10,), "-I --members LIST", _list_of(BAG_SIZE),
        "Bag sizes. Only the largest is trained; the others are its prefixes.", Scope.LIST)
    bag_percent: int = option(
        100, "-P --bag-percent P", sweeps.or_name(whole(1, 100)),
        "The size of each bootstrap, as a percentage of the training fold.", Scope.BAGS)
    bag_seed: int = option(
        1, "--bag-seed N", whole(-parsers.LARGEST_JAVA_INT - 1),
        "Bagging's own seed.", Scope.BAGS)
    bag_groups: bool | None = option(
        None, "--bag-groups/--no-bag-groups", parsers.switch,
        "Whether bootstraps draw whole groups, as they do by default, or single rows.",
        Scope.READING)
    ensembles: tuple[Learner, ...] = option(
        (), "--ensemble SPEC", _LEARNERS,
        "Another Weka ensemble with all its options, or one of scikit-learn's. Repeatable.",
        Scope.LIST)
    baselines: tuple[Learner, ...] = option(
        (), "--baseline SPEC", _LEARNERS,
        "Any classifier, scored on the same folds. Repeatable.", Scope.LIST)
    pool: bool = option(
        False, "--pool/--no-pool", parsers.switch,
        "Add the model that gudel fit trains by default: a stack of unlike learners.",
        Scope.GREATEST)

    sweep: Setting = option(
        (), "--sweep NAME=LIST", sweeps.parse_sweep,
        "Each {NAME} in a SPEC, a scheme, --label-noise or -P takes each value, and the results "
        "gain the column NAME. "
        f"Repeat it for a grid, of at most {sweeps.MOST_POINTS} points.", Scope.LIST)
    folds: int | None = option(
        None, "-x --folds N", whole(2),
        f"Cross-validation folds; {DEFAULT_FOLDS} unless -T, --split-percentage or --fold-column "
        "is given.")
    seed: int = option(
        1, "-s --seed N", whole(0),
        "The first run's seed, for folds and random ties. Each further run adds 1.")
    runs: int = option(
        1, "--runs N", whole(1, 10_000),
        "How often to repeat the cross-validation or the split.", Scope.GREATEST)
    group: str | None = option(
        None, "--group COLUMN", parsers.column,
        "Rows with one value here, such as a patient's, stay in one fold. It is not a feature. By "
        "default many copies of rows become groups, and with none they do not.", Scope.READING)
    fold_column: str | None = option(
        None, "--fold-column COLUMN", parsers.column,
        "Your own folds: each value here is tested in turn. It is not a feature.", Scope.READING)
    time: str | None = option(
        None, "--time COLUMN", parsers.column,
        "Train on the past and test on what follows, by these dates or numbers. Only the default "
        "pool learns from the column, and only if it holds dates.",
        Scope.READING)
    # Not stored: the data's hash covers the test file, wherever it lies.
    test: object = option(
        None, "-T --test FILE", parsers.as_given,
        "Test on this file, in place of folds.", Scope.NONE)
    split_percentage: float | None = option(
        None, "--split-percentage P", parsers.percentage,
        "Train on P% of the shuffled rows and test on the rest, in place of folds.")

    schemes: tuple[str | Custom, ...] = option(
        PAPER_SCHEMES, "--schemes LIST", built_in_or_custom("scheme", SCHEMES, LEARNED),
        f"Voting schemes; also {', '.join(list(SCHEMES)[len(PAPER_SCHEMES):])}, {_OR_CUSTOM} "
        "FILE.py:CLASS names a combiner that learns. PARAMETER=VALUE may follow either.",
        Scope.LIST)
    stack: bool = option(
        False, "--stack/--no-stack", parsers.switch,
        "Add the scheme stacked, which is learned out of bag, and a bag of all learners' members.",
        Scope.GREATEST)
    weightings: tuple[str | Custom, ...] = option(
        ("uniform", "accuracy"), "--weightings LIST", built_in_or_custom("weighting", WEIGHTINGS),
        f"Member weights: {', '.join(WEIGHTINGS)}, {_OR_CUSTOM}", Scope.LIST,
        loss_function="uniform with --loss-function squared",
        ensembles=f"{' and '.join(ENSEMBLE_WEIGHTINGS)} for an --ensemble")
    ties: tuple[str, ...] = option(
        ("random",), "--ties LIST", _list_of(choice("tie rule", TIE_RULES)),
        f"Tie rules: {', '.join(TIE_RULES)}. Weka's is first; split compares schemes best.",
        Scope.LIST)
    basis: str = option(
        "votes", "--basis BASIS", choice("basis", BASES),
        "Measure members by each scheme's votes, or by their beliefs, which all schemes share.",
        Scope.LATEST)
    loss_function: str = option(
        ZERO_ONE.name, "--loss-function NAME", choice("loss function", LOSSES),
        "zero_one or cost; brier or log, of the probabilities; squared, for a numeric target.",
        cost_matrix="cost with --cost-matrix")
    cost_matrix: Matrix | ByLabel | None = option(
        None, "--cost-matrix FILE", parsers.cost_matrix,
        "Vote for the least expected cost. Weka's cost file, or as '[0 1; 5 0]', or by true and "
        """predicted label as '{"sick": {"healthy": 5}}'.""")

    metrics: tuple[str | Custom, ...] = option(
        (), "--metrics LIST", built_in_or_custom("metric", METRICS, least=0),
        f"More to report beside the loss: {', '.join(METRICS)}, {_OR_CUSTOM} "
        "That gets a fold's class indices and shares, and less counts as better.", Scope.LIST)
    positive: str | None = option(
        None, "--positive LABEL", parsers.label,
        "Of two classes, the one that precision, recall, f1 and the areas are of; else the rarer.",
        Scope.LATEST)

    out: Path | None = option(
        None, "-o --out DIR", parsers.path,
        "Write a results folder, or add to one. Without it, nothing is written.", Scope.NONE)
    fit_budget: int | None = option(
        None, "--fit-budget SIZE", parsers.size,
        "Room in the folder for fits, which spare later training; 2g by default.", Scope.NONE)
    keep_members: bool = option(
        False, "--keep-members/--no-keep-members", parsers.switch,
        "Keep each member's distributions, whatever the budget.", Scope.GREATEST)
    instances: bool = option(
        False, "--instances/--no-instances", parsers.switch,
        "Write instances.arff, with each row's prediction and terms.", Scope.GREATEST)
    curves: bool = option(
        False, "--curves/--no-curves", parsers.switch,
        "Also score every prefix of the bag.", Scope.GREATEST)
    report: bool = option(
        True, "--report/--no-report", parsers.switch,
        "Write report.html and its figures. gudel report can do so later.", Scope.NONE)
    progress: bool = option(
        True, "--progress/--no-progress", parsers.switch,
        "Show a progress bar if standard error is a terminal.", Scope.NONE)

    jobs: int | None = option(
        None, "-j --jobs N", whole(1, 1024),
        "Threads; all cores by default. They change no result.", Scope.NONE)
    stock: bool = option(
        False, "--stock/--no-stock", parsers.switch,
        "Use Weka's own learners, never the faster equivalents. It changes no prediction.",
        Scope.NONE)
    scheduler: str | None = option(
        None, "--scheduler ADDRESS", parsers.text,
        "Run the folds on a Dask cluster.", Scope.NONE)
    heap: str | None = option(
        None, "--heap SIZE", parsers.heap,
        "Java's memory, such as 4g; a quarter of the machine's by default.", Scope.NONE)
    # fmt: on

    # The size of the bags, if the runs are the trials of bvd.
    bvd_members: int | None = field(default=None, metadata={"scope": Scope.BAGS})
    # Bags and other ensembles then each get their own.
    has_default_weightings: bool = field(default=False, metadata={"scope": Scope.NONE})

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> "Options":
        """Check the options that a user gave. None stands for "not given"."""
        values = parsed(given)
        resamplings = [Option(name) for name in RESAMPLING_OPTIONS if name in values]
        if len(resamplings) > 1:
            raise InputError(
                f"{' and '.join(map(str, resamplings))} exclude each other. Give only one."
            )
        options = cls(**implied_by(values) | values)
        others = str(options.bag_percent), *map(str, options.schemes)
        specs = [*map(str, options.templates), *options.filter_templates, *others]
        sweeps.check_sweep(options.sweep, specs, needing=[str(options.label_noise), *others])
        for setting in sweeps.grid(options.sweep, [*options.filter_templates, others[0]]):
            options.at(setting)
        options._check_together()
        return options

    @property
    def loss(self) -> Loss:
        return loss_named(self.loss_function, self.cost_matrix)

    @property
    def templates(self) -> tuple[Learner, ...]:
        """The learners as they were named. In a sweep, their SPECs hold {NAME}."""
        return tuple(dict.fromkeys((*self.learners, *self.ensembles, *self.baselines)))

    def expanded(self, templates: Iterable[Learner]) -> tuple[Learner, ...]:
        """Each with each of its values."""
        found = (
            learner_at(one, s) for one in templates for s in sweeps.grid(self.sweep, [one.spec])
        )
        return tuple(dict.fromkeys(found))

    def at(self, setting: Setting) -> "Options":
        """These options with a sweep's values in the place of its names, in filters and numbers."""
        if not setting:
            return self
        numbers = {n: sweeps.filled(str(getattr(self, n)), setting) for n in _SWEPT_NUMBERS}
        return replace(
            self,
            filters=tuple(sweeps.filled(spec, setting) for spec in self.filters),
            **parsed(numbers),
        )

    @property
    def filter_templates(self) -> tuple[str, ...]:
        """What may hold a sweep's names for every model."""
        return *self.filters, str(self.label_noise)

    @cached_property
    def swept_schemes(self) -> dict[str, Swept]:
        """By its name in the results, each scheme that a sweep makes."""
        return {
            sweeps.filled(template, setting): Swept(template, setting)
            for template in map(str, self.schemes)
            for setting in filter(None, sweeps.grid(self.sweep, [template]))
        }

    @property
    def filter_settings(self) -> list[Setting]:
        return sweeps.grid(self.sweep, self.filter_templates)

    @property
    def first_setting(self) -> Setting:
        return tuple((name, values[0]) for name, values in sweeps.values_of(self.sweep).items())

    @cached_property
    def all_learners(self) -> tuple[Learner, ...]:
        """Every learner that is trained, with those of the pool."""
        pool = map(learner_of, target_of(self.loss).pool * self.pool)
        return tuple(dict.fromkeys((*self.expanded(self.templates), *pool)))

    @property
    def is_filtered(self) -> bool:
        return bool(self.filters or self.label_noise)

    @cached_property
    def customs(self) -> list[Custom]:
        """The user's own code. A swept scheme stands here with each of its values."""
        schemes = (code_at(s, at) for s in self.schemes for at in sweeps.grid(self.sweep, [str(s)]))
        return [
            one for one in (*schemes, *self.weightings, *self.metrics) if isinstance(one, Custom)
        ]

    @property
    def learned(self) -> list[str | Custom]:
        """The schemes that learn, with the one that --stack stands for."""
        return list(dict.fromkeys([*filter(learns, self.schemes), *[STACKED] * self.stack]))

    def reading(self) -> Reading:
        return Reading(**self.within(Scope.READING), has_classes=not self.loss.is_for_numbers)

    def within(self, *scopes: Scope) -> dict[str, Any]:
        """The values of the options that have one of these scopes."""
        return {name: getattr(self, name) for name, scope in SCOPES.items() if scope in scopes}

    def stored(self) -> "Options":
        """Just what results depend on."""
        return Options(**self.within(*STORED))

    def for_dataset(self, given: Mapping[str, object]) -> "Options":
        """These options, with those that one data set has for itself."""
        for name in given:
            one_of("option of a data set", name, DATASET_OPTIONS)
        options = replace(self, **parsed(given))
        options._check_together()
        return options

    def _check_together(self) -> None:
        given = {name for name, value in vars(self).items() if value is not None}
        given -= {name for name in ("group", "time") if getattr(self, name) == NONE}
        refuse_clashes(given - {"runs"} if self.runs == 1 else given, _CLASHES)
        estimators = [learner for learner in self.all_learners if not learner.runs_in_weka]
        if estimators and self.filters:
            raise InputError(
                f"{Option('filters')} works inside Weka, so not for {quoted(estimators[0])}. Put "
                "such steps into a Pipeline."
            )
        if self.pool and any(learner.spec == POOL for learner in self.all_learners):
            raise InputError(
                f"No learner is called pool. {Option('pool', True)} alone adds that model."
            )
        if self.seed + self.runs - 1 > parsers.LARGEST_JAVA_INT:
            raise InputError(f"The last run's seed must not pass {parsers.LARGEST_JAVA_INT}.")
        if self.loss.is_for_numbers and (self.instances or self.label_noise):
            raise InputError(
                f"{Option('instances', True)} and {Option('label_noise')} need classes, not a "
                "numeric target."
            )
        if self.instances and self.out is None:
            raise InputError(
                f"{Option('instances', True)} writes a file, so it needs a folder: add "
                f"{Option('out', 'DIR')}."
            )


def learner_at(template: Learner, setting: Setting) -> Learner:
    spec = sweeps.filled(template.spec, setting)
    return template if spec == template.spec else as_learner(spec)


def parsed(given: Mapping[str, object]) -> dict[str, Any]:
    """Check each option by itself, and leave out those that are None."""
    values: dict[str, Any] = {}
    for name, value in given.items():
        if name not in DECLARATIONS:
            raise InputError(f"Unknown option {quoted(name)}.{suggestion(name, DECLARATIONS)}")
        if value is not None:
            values[name] = DECLARATIONS[name].parse(Option(name), value)
    return values


def warn_of_unused(values: Mapping[str, Any], loss: Loss) -> None:
    unused = [Option(name) for name in ("schemes", "ties", "basis") if name in values]
    # A scheme that learns is refused instead.
    if unused and not loss.has_schemes and not any(map(learns, values.get("schemes", ()))):
        log.warning("This loss combines the members itself, so %s does nothing.", unused[0])


def implied_by(values: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults that depend on other options."""
    loss = loss_named(values.get("loss_function"), values.get("cost_matrix"))
    implied: dict[str, Any] = {"loss_function": loss.name}
    if not any(name in values for name in RESAMPLING_OPTIONS):
        implied["folds"] = DEFAULT_FOLDS
    warn_of_unused(values, loss)
    if loss.is_for_numbers:
        implied |= {
            "learners": tuple(map(learner_of, NUMBERS.learners)),
            "weightings": ("uniform",),
        }
    if values.get("ensembles") and "learners" not in values:
        for name in OF_BAGS:
            if values.get(name):
                raise InputError(
                    f"{Option('ensembles')}'s SPEC is complete, so {Option(name)} cannot go with "
                    f"it. For a bag beside it, add {Option('learners')}."
                )
        implied |= {"learners": (), "weightings": ENSEMBLE_WEIGHTINGS}
    elif values.get("ensembles") and "weightings" not in values:
        implied["has_default_weightings"] = True
    return implied


SCOPES: dict[str, Scope] = {one.name: one.metadata["scope"] for one in fields(Options)}
STORED = tuple(scope for scope in Scope if scope is not Scope.NONE)
READING_OPTIONS = tuple(Options().within(Scope.READING))
# How a file is written, as against what its columns are.
FILE_OPTIONS = (
    *("missing", "encoding", "delimiter", "decimal", "date_order"),
    *("header", "quote", "keep_rows", "sheet"),
)
_OF_DATA = ("class_", "ignore", "use", "nominal", "text", *FILE_OPTIONS, "group", "bag_groups")
FITTING_OPTIONS = (
    *("loss_function", "cost_matrix", "bag_percent", "bag_seed"),
    *(*_OF_DATA, "time", "positive"),
    *("progress", "stock", "jobs", "heap"),
)
BVD_OPTIONS = (
    *_OF_DATA,
    *("learners", "members", "bag_percent", "ensembles", "sweep", "seed", "schemes", "ties"),
    "loss_function",
    *("out", "fit_budget", "report", "progress", "jobs", "stock", "scheduler", "heap"),
)
SCORING_OPTIONS = (
    *("members", "schemes", "stack", "weightings", "ties", "basis", "instances", "curves"),
    *("metrics", "positive", "report", "progress", "jobs"),
)
OF_BAGS = ("members", "bag_percent", "bag_seed", "curves")
LEARNER_OPTIONS = ("learners", "ensembles", "baselines")
DATASET_OPTIONS = (*READING_OPTIONS, "positive")
RESAMPLING_OPTIONS = ("folds", "test", "split_percentage", "fold_column")
DECLARATIONS: dict[str, Declaration] = {
    one.name: one.metadata["declaration"]
    for one in fields(Options)
    if "declaration" in one.metadata
}


def key_of(name: str) -> str:
    """The option's name in files, where "class" needs no underscore."""
    return name.rstrip("_")
