"""`verdict`: one answer from everything that was run."""

from dataclasses import dataclass
from math import exp
from os import PathLike
from typing import TYPE_CHECKING

from weka_gudel.errors import InputError
from weka_gudel.report.markup import verdict_as_html
from weka_gudel.report.verdict import statement_on
from weka_gudel.results.results import Results, frame_of
from weka_gudel.results.rows import or_none
from weka_gudel.spec.keys import KEY_COLUMNS
from weka_gudel.stats.comparing import rope_of
from weka_gudel.stats.contrasts import chance_of_equal
from weka_gudel.stats.sources import methods_of
from weka_gudel.store.arff import Row

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = (
    *KEY_COLUMNS,
    "name",
    "value",
    "change",
    "p",
    "choices",
    "p_equal",
    "change_low",
    "change_high",
)


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """What `verdict` returns. Printed, it is the end of what ``gudel run`` shows.

    Attributes
    ----------
    use : str
        The name of what to use, as in `table`.
    beats_weka : bool
        Whether that is a vote or a stack that is shown to beat the best of Weka's own answers.
    is_real : bool
        Whether that holds, or one of the learners is shown to be worse, even at its best.
    beats_constant : bool or None
        Whether it is shown to beat the constant: the commonest class, the cheapest, or the mean.
        None if the constant's loss is not known, as in an Experimenter's file without ZeroR.
    text : str
        The verdict in words.
    command : str or None
        The shell command that trains it on all of the data, if there is one.
    table : pandas.DataFrame
        The candidates, best first, under the summary's keys. Each has a ``name``, a ``value``, and
        against the best a ``change``, from ``change_low`` to ``change_high``. Those and the
        one-sided ``p`` allow for the number of ``choices``. ``p_equal`` is the chance that the
        change is within the rope. Over several numeric targets, a value is a geometric mean and a
        change the logarithm of a ratio.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> wg.verdict(wg.run("sample:iris", learners="OneR")).table["name"].iloc[-1]
    'always the commonest class'
    """

    use: str
    beats_weka: bool
    is_real: bool
    text: str
    command: str | None
    table: "pd.DataFrame"
    beats_constant: bool | None
    _shown: str
    _html: str

    def __repr__(self) -> str:
        return self._shown

    def _repr_html_(self) -> str:
        return self._html


def verdict(
    results: Results | str | PathLike[str], *, metric: str | None = None, rope: float | None = None
) -> Verdict:
    """Say how to vote and why, what to use, and how sure that is.

    Parameters
    ----------
    results : Results, str or path
        What `run` returned, a results folder, or an ARFF file of Weka's Experimenter.
    metric : str, optional
        Judge by this metric, in place of the loss.
    rope : float, optional
        For ``p_equal``, the largest difference that does not matter, in points (hundredths). By
        default one point of error or of a metric where more is better, and else 5% of the loss.

    Returns
    -------
    Verdict

    Raises
    ------
    GudelError
        If the results hold no baseline, or nothing else.

    See Also
    --------
    compare : Every result's test against a control.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> found = verdict(wg.run("sample:iris", learners="NaiveBayes"))
    >>> found.use, found.beats_constant, found.beats_weka
    ('one NaiveBayes', True, False)
    """
    margin, (study, methods) = rope_of(rope), methods_of(results, metric)
    if (said := statement_on(study, methods)) is None:
        raise InputError("A verdict needs a baseline and another result on the same data sets.")
    ranking, family = said.ranking, said.ranking.family
    rows: list[Row] = []
    for one in ranking.candidates:
        value = family.value(one.method)
        cells = (
            *one.method.key.cells().values(),
            one.method.title(said.names),
            *(exp(value) if family.are_logs else value, one.change, one.p, one.choices),
            *(chance_of_equal(family, one, margin), or_none(one.low), or_none(one.high)),
        )
        rows.append(
            {**dict(zip(_COLUMNS, cells, strict=True)), **family.swept(one.method, _COLUMNS)}
        )
    return Verdict(
        use=ranking.use.title(said.names),
        beats_weka=ranking.beats_weka,
        is_real=ranking.is_real,
        text=said.text,
        command=said.command,
        table=frame_of(rows, list(rows[0])),
        beats_constant=ranking.beats_constant,
        _shown="\n".join(said.lines()),
        _html=verdict_as_html(said),
    )
