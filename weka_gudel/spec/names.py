"""Short names that are unique within a study, and the key to them."""

import re
from collections.abc import Iterable

from weka_gudel.results.study import Study
from weka_gudel.spec.keys import BAGGING, POOL_SIGN, ResultKey, Voting
from weka_gudel.stats.methods import bag_of

ROOM = 18
_PACKAGE = re.compile(r"^(?:sklearn:)?(?:[a-z_]\w*\.)*")
_WEKAS_BAG = f"{BAGGING} -W "


def spec_of(key: ResultKey) -> str:
    """The learner as it was typed, also where the key is that of Weka's Bagging of it."""
    if key.is_baseline and key.ensemble == BAGGING:
        return key.learner.removeprefix(_WEKAS_BAG).replace(" -- ", " ", 1)
    return key.learner


class Names:
    """A name of more than `room` characters becomes its beginning and a number in brackets."""

    def __init__(
        self,
        keys: Iterable[ResultKey],
        datasets: Iterable[str] = (),
        room: int | None = ROOM,
        combiner: str = "combined",
    ) -> None:
        keys, self._room, self._combiner = list(keys), room, combiner
        votings = [key.voting for key in keys if key.voting]
        self._has_rules = len({voting.ties for voting in votings}) > 1
        self._bagged = {spec_of(key) for key in keys if key.ensemble == BAGGING}
        words = (word for voting in votings for word in voting[:2] if word)
        names = dict.fromkeys([*map(spec_of, keys), *words, *datasets])
        self._short: dict[str, str] = {}
        for name in names:
            if room and len(name) > room:
                self._short[name] = self._shortened(name, taken=names)

    def __call__(self, name: str) -> str:
        """Of a learner, a data set, or a user's function."""
        return self._short.get(name, name)

    @property
    def key(self) -> dict[str, str]:
        """What each short name stands for."""
        return {short: name for name, short in self._short.items()}

    def scheme(self, voting: Voting) -> str:
        """Where the loss combines the members in its own way, the name of that."""
        return self(voting.scheme or self._combiner)

    def bag(self, key: ResultKey) -> str:
        return bag_of(key, self(spec_of(key)))

    def of(self, key: ResultKey) -> str:
        """All that tells a result from the others."""
        if key.voting is None:
            if key.ensemble == BAGGING:
                return f"{BAGGING} of {self.bag(key)}"
            return f"one {self(key.learner)}" if key.learner in self._bagged else self(key.learner)
        _, weighting, ties = key.voting
        parts = [self.scheme(key.voting), self.bag(key)]
        if key.ensemble not in (BAGGING, key.learner):
            parts.append(str(key.ensemble))
        parts += [] if weighting == "uniform" else [f"{self(weighting)} weights"]
        return ", ".join(parts + ([f"ties {ties}"] if self._has_rules else []))

    def title(self, key: ResultKey) -> str:
        """Of the results that differ only in their scheme."""
        if key.voting is None:
            return "Baselines"
        title = f"{self.bag(key)}, {self(key.voting.weighting)} weights"
        return f"{title}, ties {key.voting.ties}" if key.voting.ties else title

    def _shortened(self, name: str, taken: Iterable[str]) -> str:
        assert self._room is not None
        is_pool = name in self._bagged and POOL_SIGN in name
        start = "pool" if is_pool else _PACKAGE.sub("", name) or name
        number = len(self._short) + 1
        while True:
            mark = f"[{number}]"
            short = start[: self._room - len(mark)].rstrip(" -") + mark
            if short not in taken and short not in self._short.values():
                return short
            number += 1


def names_in(study: Study, room: int = ROOM) -> Names:
    keys = (key for own in study.manifest.span.results.values() for key in own)
    combiner = study.loss.divergence.combiner if study.loss.divergence else "combined"
    return Names(keys, study.manifest.span.datasets, room, combiner)
