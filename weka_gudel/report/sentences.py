"""The verdict's sentences. Each number in them is one of its table's."""

from weka_gudel.report.comparisons import p_value
from weka_gudel.report.text import joined, loss_column, number
from weka_gudel.spec.names import Names
from weka_gudel.stats.verdict import Ruling, Standing, is_fair

_RIVALS_NAMED = 3


def sentences_of(ruling: Ruling, names: Names, longer: Names) -> list[str]:
    """The first has the `longer` names, so that it stands without the key."""
    use, control, challenger = ruling.use, ruling.control, ruling.challenger
    is_whole = longer(spec := use.method.key.model.learner) == spec
    said = [f"Use {(longer if is_whole else names).of(use.method.key)}."]
    baseline = f"{ruling.control_is}, {names.of(control.method.key)}"
    if challenger is not None and ruling.beats_weka:
        said.append(
            f"At {_value(use, ruling)} it beats {baseline}, by {_gap(use, ruling)}. The lead is "
            f"real ({_evidence(use)}){_whether_it_matters(use, ruling)}."
        )
        if use is not challenger:
            said.append(f"It is simpler than {names.of(challenger.method.key)}, and about as good.")
    else:
        said.append(
            f"It is {ruling.control_is}, at {_value(control, ruling)}."
            if use is control
            else f"At {_value(use, ruling)} it is about as good as {baseline}, and simpler."
        )
        said += [_on_challenger(challenger, ruling, names)] if challenger else []
    said += _on_learners(ruling, names)
    if ruling.control.method.loss.name == "cost":
        said.append(
            "Weka's Bagging and single models ignore the costs; probabilistic voting is what its "
            "CostSensitiveClassifier -M makes of a bag."
        )
    if ruling.is_partial:
        said.append("Results that lack some of these data sets are left out.")
    return said


def _on_challenger(challenger: Standing, ruling: Ruling, names: Names) -> str:
    key, control = challenger.method.key, ruling.control.method.key
    name, ending = names.of(key), _whether_it_matters(challenger, ruling)
    is_same_bag = key[:2] == control[:2]
    if is_same_bag and key.voting and key.voting[:2] == ("probabilistic", "uniform"):
        name += ", which only breaks ties otherwise" if challenger.method.loss.is_rate else ""
    if not ruling.challenger_leads:
        return (
            f"No other way of combining does better: the next ({name}) is at "
            f"{_value(challenger, ruling)}{ending}."
        )
    doubt = "no test fits these results"
    if not is_fair(challenger.method, ruling.control.method):
        doubt = (
            "the two cannot be compared: Weka gives some rows no class, as when a filter removes "
            "them, and these count as its errors, while a vote guesses"
        )
    elif challenger.p is not None:
        doubt = f"the two cannot be told apart ({_evidence(challenger)})"
    over = "" if ruling.use is ruling.control else f" {names.of(control)}"
    gap = _gap(challenger, ruling)
    return f"The best other way ({name}) leads{over} by {gap}, but {doubt}{ending}."


def _on_learners(ruling: Ruling, names: Names) -> list[str]:
    def name(standing: Standing) -> str:
        return names(standing.method.key.model.learner)

    def listed(parts: list[str]) -> str:
        more = ["the others in the table"] if len(parts) > _RIVALS_NAMED else []
        return joined(parts[:_RIVALS_NAMED] + more)

    said, best = [], name(ruling.control)
    if worse := [own for own in ruling.rivals if own.is_real]:
        parts = [f"{name(own)} ({_figure(own, ruling)}, p = {p_value(own.p)})" for own in worse]
        said.append(f"The learner matters: {best} beats {listed(parts)}.")
    if close := [name(own) for own in ruling.rivals if own.p is not None and not own.is_real]:
        said.append(f"Each at its best, {best} cannot be told apart from {listed(close)}.")
    if untested := [own for own in ruling.rivals if own.p is None]:
        parts = [f"{name(own)} ({_figure(own, ruling)})" for own in untested]
        said.append(f"No test fits the lead of {best} over {listed(parts)}.")
    return said


def _figure(standing: Standing, ruling: Ruling) -> str:
    shown = loss_column(ruling.measure).shown(standing.value)
    return f"{shown}% {_mean(ruling)}error" if ruling.measure.is_rate else shown


def _value(standing: Standing, ruling: Ruling) -> str:
    if ruling.measure.is_rate:
        return _figure(standing, ruling)
    is_plain = ruling.control.method.metric or ruling.measure.name == "cost"
    noun = ruling.measure.name if is_plain else f"{ruling.measure.name} loss"
    return (
        f"{_figure(standing, ruling)} in {_mean(ruling)}{noun.replace('brier loss', 'Brier loss')}"
    )


def _mean(ruling: Ruling) -> str:
    return "mean " if len(ruling.datasets) > 1 else ""


def _gap(standing: Standing, ruling: Ruling) -> str:
    shown = loss_column(ruling.measure).shown(abs(standing.change))
    return f"{shown} points" if ruling.measure.is_rate else shown


def _evidence(standing: Standing) -> str:
    chosen = f", allowing for the best of {standing.choices}" if standing.choices > 1 else ""
    return f"p = {p_value(standing.p)}{chosen}"


def _whether_it_matters(standing: Standing, ruling: Ruling) -> str:
    """The end of a sentence."""
    if standing.chances is None:
        return ""
    equal = number(standing.chances.equal, ".0f", 100)
    chance = f"the chance that {difference_in(ruling)} is too small to matter is {equal}%"
    if standing.chances.answer == "equal" and abs(standing.change) <= ruling.rope:
        return (
            f", but small: {chance}"
            if ruling.beats_weka
            else f". They are practically equal: {chance}"
        )
    if not ruling.beats_weka:
        return ""
    return (
        f", and it matters: {chance}"
        if standing.chances.answer == "better"
        else f", though {chance}"
    )


def difference_in(ruling: Ruling) -> str:
    """Over many data sets the chances are those of the usual one, and not of the mean."""
    return "a typical data set's difference" if ruling.has_many_datasets else "the difference"
