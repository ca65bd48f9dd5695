"""What results are called, for people: in full, or short and with a key."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, count
from string import ascii_lowercase

from weka_gudel.core.losses import Loss
from weka_gudel.spec.keys import BAGGING, ResultKey, Use, Voting
from weka_gudel.spec.manifest import Manifest

ROOM = 18
_PACKAGE = re.compile(r"^(?:sklearn:)?(?:[a-z_]\w*\.)*")


class Names:
    """A name of more than `room` characters is cut, and gets a letter in brackets."""

    def __init__(
        self,
        keys: Iterable[ResultKey] = (),
        datasets: Iterable[str] = (),
        room: int | None = ROOM,
        loss: Loss | None = None,
    ) -> None:
        keys, self._room = list(keys), room
        self._combiner = loss.divergence.combiner if loss and loss.divergence else "combined"
        votings = [key.voting for key in keys if key.voting]
        self._rules = {voting.ties for voting in votings}
        self._bagged = {key.model.learner for key in keys if key.model.ensemble == BAGGING}
        self._learners = {key.model.learner: key.model.learners for key in keys}
        self._sizes = Counter(key.model for key in keys if key.is_baseline)
        words = (word for voting in votings for word in voting[:2] if word)
        names = dict.fromkeys([*(key.model.learner for key in keys), *words, *datasets])
        self._short: dict[str, str] = {}
        for name in names:
            if room and len(name) > room:
                self._short[name] = self._shortened(name, taken=names)

    def __call__(self, name: str) -> str:
        """The short name of a learner, a data set, or a user's function."""
        return self._short.get(name, name)

    @property
    def key(self) -> dict[str, str]:
        """What each short name stands for."""
        return {short: name for name, short in self._short.items()}

    def scheme(self, voting: Voting) -> str:
        """Where the loss combines the members in its own way, the name of that."""
        return self(voting.scheme or self._combiner)

    def shows_ties(self, voting: Voting) -> bool:
        """Whether any of the results has another tie rule."""
        return bool(self._rules - {voting.ties})

    def bag(self, key: ResultKey) -> str:
        """A result's bag, such as 10 x J48. Joined bags count all their members together."""
        name = "the default pool" if key.model.is_default_pool else self(key.model.learner)
        name += key.model.suffix
        if not key.members:
            return name
        return f"{key.members} {'from' if key.model.use is Use.JOINED else 'x'} {name}"

    def model(self, key: ResultKey) -> str:
        return f"{key.model.ensemble} of {self.bag(key)}" if key.members else self.bag(key)

    def of(self, key: ResultKey) -> str:
        """All that tells a result from the others."""
        if key.voting is None:
            is_one = not key.members and key.model.learner in self._bagged
            return f"one {self.model(key)}" if is_one else self.model(key)
        _, weighting, ties = key.voting
        parts = [self.scheme(key.voting), self.bag(key)]
        parts += [] if key.model.bagging == BAGGING else [key.model.bagging]
        parts += [] if weighting == "uniform" else [f"{self(weighting)} weights"]
        return ", ".join(parts + ([f"ties {ties}"] if self.shows_ties(key.voting) else []))

    def title(self, key: ResultKey) -> str:
        """The title of the results that differ only in their scheme."""
        if key.voting is None:
            return "Baselines"
        title = self.model(key)
        title += f", {self(key.voting.weighting)} weights" * (not key.model.is_default_pool)
        return f"{title}, ties {key.voting.ties}" if key.voting.ties else title

    def control(self, key: ResultKey) -> str:
        """What --control calls a result among those of its title."""
        if key.voting:
            return key.voting.scheme or self.title(key)
        return key.learner_cell(with_size=self._sizes[key.model] > 1) + key.model.suffix

    def _shortened(self, name: str, taken: Iterable[str]) -> str:
        """A learner loses all its options, since a part of them would name another learner."""
        assert self._room is not None
        start = name
        if learners := self._learners.get(name):
            start = re.split(r"[ (]", _PACKAGE.sub("", name))[0] or name
            start = f"{len(learners)} learners" if len(learners) > 1 else start
        for number in count(len(self._short)):
            turn, place = divmod(number, len(ascii_lowercase))
            mark = f" ({ascii_lowercase[place]}{turn or ''})"
            room = self._room - len(mark)
            short = (start if len(start) <= room else f"{start[: room - 2]}..") + mark
            if short not in taken and short not in self._short.values():
                break
        return short


def names_in(manifest: Manifest, room: int | None = ROOM) -> Names:
    span = manifest.span
    return Names(chain(*span.results.values()), span.datasets, room, manifest.loss)
