"""How a learner is to be trained, as plain values that need no Java."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from weka_gudel.core.arrays import Ints
from weka_gudel.data.dataset import Dataset

FILTERED = "weka.classifiers.meta.FilteredClassifier"
# Java's white space, which leaves out the spaces that do not break, and the two quotes.
_NEEDS_QUOTES = re.compile(r"""[^\S\x85\xa0\u2007\u202f]|["']""")
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "\\'\"%"}
    | {"\t": "\\t", "\n": "\\n", "\r": "\\r", "\x1e": "\\u001E"}
)


@dataclass(frozen=True)
class Command:
    """A Weka command line in full: the class, and every option as Weka spells it."""

    class_name: str
    options: tuple[str, ...]
    version_id: str

    def __str__(self) -> str:
        return join_options((self.class_name, *self.options))

    def as_inner(self) -> tuple[str, ...]:
        """The words by which a meta-classifier names this one."""
        return "-W", self.class_name, *(("--", *self.options) if self.options else ())


class Bootstrapping(NamedTuple):
    """Bagging's settings, but for its size: member i is the same in a bag of any size."""

    percent: int
    seed: int


@dataclass(frozen=True)
class Recipe:
    """A learner, in a bag or not, behind a filter or not.

    Attributes
    ----------
    stock : whether Weka's own classes do the training. It changes no number
    first : of a bag, the members before this one are left out
    keeps_members : whether the fit holds the members themselves, to be saved
    draws_groups : whether bootstraps draw whole groups
    draws_evenly : whether the rows' weights go to the learner, and do not decide who is drawn
    is_thinned : whether the data is first thinned, as for the default pool
    is_timed : whether the fit says what it cost
    member_filter : the filter that `filtering_in_members` has put into the command
    on_members : is told how many more members are trained, as that goes on
    """

    command: Command
    bag: Bootstrapping | None = None
    data_filter: Command | None = None
    stock: bool = False
    first: int = 0
    keeps_members: bool = False
    draws_groups: bool = False
    draws_evenly: bool = False
    is_thinned: bool = False
    is_timed: bool = False
    member_filter: Command | None = None
    on_members: Callable[[float], None] | None = None

    def filtering_in_members(self, after_noise: bool) -> "Recipe":
        """Let each member filter its own bootstrap, so that it sees no trace of the other rows.

        Label noise, which is then the first filter of a chain, still spoils the whole fold.
        """
        assert self.data_filter is not None
        outer, inner = None, self.data_filter
        if after_noise:
            outer = replace(inner, options=inner.options[:2] + inner.options[-2:])
            inner = replace(inner, options=inner.options[2:])
        words = "-F", str(inner), "-S", "1", *self.command.as_inner()
        command = Command(FILTERED, words, self.command.version_id)
        return replace(self, command=command, data_filter=outer, member_filter=inner)

    def groups_of(self, dataset: Dataset, split: "Split") -> Ints | None:
        """The training rows' groups, if those are drawn."""
        groups = dataset.groups if self.draws_groups else None
        return None if groups is None else groups.numbers[split.training]


@dataclass(frozen=True, eq=False)
class Split:
    """Row numbers, each side in the order in which Weka takes it.

    `filtered` is where the trainer keeps what a filter made of them, for the next model.
    """

    training: Ints
    test: Ints
    filtered: dict[Command, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class EnsembleEntry:
    """`members` is the number that it sets out to train. `scheme` equals its rule, if one does.

    Only the pool has `bags`, which are their learners' SPECs.
    """

    members: int
    draws_bootstraps: bool
    scheme: str | None
    bags: Sequence[str] = ()


def join_options(words: Iterable[str]) -> str:
    """Quote words as Weka's command line and its Experimenter do."""
    return " ".join(
        f'"{word.translate(_ESCAPES)}"' if _NEEDS_QUOTES.search(word) else word
        for word in words
        if word
    )
