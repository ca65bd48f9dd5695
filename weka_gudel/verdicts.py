"""`verdict`: one answer from everything that was run."""

from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING

from weka_gudel.errors import InputError
from weka_gudel.report.terminal import verdict_lines
from weka_gudel.report.verdict import statement_on
from weka_gudel.results.results import Results, frame_of
from weka_gudel.spec.keys import KEY_COLUMNS
from weka_gudel.stats.comparing import methods_of, rope_of
from weka_gudel.store.arff import Row

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = (*KEY_COLUMNS, "name", "value", "change", "p", "choices", "p_equal")


@dataclass(frozen=True, eq=False)
class Verdict:
    """What `verdict` returns. Printed, it is the end of what ``gudel run`` shows.

    Attributes
    ----------
    use : str
        The name of what to use, as in `table`.
    beats_weka : bool
        Whether that is really better than the best baseline.
    is_real : bool
        Whether any difference is claimed: that one, or one between the baselines.
    text : str
        The verdict in words.
    command : str or None
        The shell command that trains it on all of the data, if there is one.
    table : pandas.DataFrame
        The candidates, best first, under the summary's keys. Each has a ``name``, a ``value``, and
        against the best baseline a ``change``; a ``p``, which allows for having been picked from
        ``choices``; and ``p_equal``, the chance that the change is within the rope.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> wg.verdict(wg.run("sample:iris", learners=["ZeroR", "OneR"])).table["name"].iloc[-1]
    'Bagging of 10 x ZeroR'
    """

    use: str
    beats_weka: bool
    is_real: bool
    text: str
    command: str | None
    table: "pd.DataFrame" = field(repr=False)
    _shown: str = field(repr=False)

    def __str__(self) -> str:
        return self._shown


def verdict(
    results: Results | str | PathLike[str], *, metric: str | None = None, rope: float | None = None
) -> Verdict:
    """Say what to use, by how much it beats the best baseline, and how sure that is.

    Where the candidates cannot be told apart, it names the simplest.

    Parameters
    ----------
    results : Results, str or path
        What `run` returned, a results folder, or an ARFF file of Weka's Experimenter.
    metric : str, optional
        Judge by this metric, in place of the loss.
    rope : float, optional
        The largest difference that does not matter, in points (hundredths). By default one point of
        error or of a metric where more is better, and else 5% of the control's loss.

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
    >>> found = verdict(wg.run("sample:iris", learners=["ZeroR", "NaiveBayes"]))
    >>> found.use, found.is_real, found.beats_weka
    ('one NaiveBayes', True, False)
    """
    study, methods = methods_of(results, metric)
    said = statement_on(study, methods, rope_of(rope))
    if said is None:
        raise InputError("A verdict needs a baseline and another result on the same data sets.")
    verdict = said.verdict
    rows: list[Row] = []
    for ranked in verdict.ranking:
        name = said.names.of(ranked.method.key)
        equal = ranked.posterior.equal if ranked.posterior else None
        cells = (
            *ranked.method.key.cells().values(),
            name,
            ranked.value,
            ranked.change,
            ranked.p,
            ranked.choices,
        )
        rows.append(dict(zip(_COLUMNS, (*cells, equal), strict=True)))
    return Verdict(
        use=said.names.of(verdict.use.method.key),
        beats_weka=verdict.beats_weka,
        is_real=verdict.beats_weka or any(rival.is_real for rival in verdict.rivals),
        text=said.text,
        command=said.command and said.command.line,
        table=frame_of(rows, _COLUMNS),
        _shown="\n".join(verdict_lines(said)),
    )
