"""report.html and its figures. The page is one file that asks for nothing outside itself."""

import base64
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from weka_gudel.analysis.across import FEWEST_DATASETS
from weka_gudel.analysis.comparison import families
from weka_gudel.analysis.contenders import contenders_in_study
from weka_gudel.analysis.panel import Panel, panels_of
from weka_gudel.report import comparison
from weka_gudel.report.command import repeating_command
from weka_gudel.report.conclusion import conclusion
from weka_gudel.report.terminal import evaluation
from weka_gudel.report.text import counted, harmless, joined, number
from weka_gudel.store.atomic import atomically, write_text
from weka_gudel.store.folder import FIGURES, REPORT, safe_name
from weka_gudel.store.records import BASELINE
from weka_gudel.store.study import Study

# Heading, term, format and scale.
_COLUMNS = (
    ("error %", "loss", ".2f", 100),
    ("ties %", "tie_rate", ".1f", 100),
    ("member loss", "member_loss", ".2f", 100),
    ("− good", "good_diversity", ".2f", 100),
    ("+ bad", "bad_diversity", ".2f", 100),
    ("D_T", "diversity_when_right", ".3f", 1),
    ("D_F", "diversity_when_wrong", ".3f", 1),
)


class Picture(NamedTuple):
    source: str
    caption: str
    file: str


def write_report(study: Study, folder: Path) -> Path:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("weka_gudel.report", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: harmless(value) if type(value) is str else value,
    )
    manifest, panels = study.manifest, list(panels_of(study))
    names = [dataset.name for dataset in manifest.datasets]
    page = environment.get_template("page.html").generate(
        subject=joined(names) if len(names) < 4 else counted(len(names), "data set"),
        method=f"{evaluation(manifest.settings)}, seed {manifest.settings['seed']}",
        gaps=study.gaps(),
        conclusions=[(panel.family.title, _conclusion(study, panel)) for panel in panels],
        comparisons=list(_comparisons(study)) if len(names) > 1 else [],
        galleries=list(_galleries(study, panels, folder)),
        columns=_COLUMNS,
        datasets=list(_tables(study)),
        basis=study.basis,
        manifest=manifest,
        command=repeating_command(manifest),
    )
    write_text(folder / REPORT, page)
    return folder / REPORT


def _conclusion(study: Study, panel: Panel) -> str:
    errors = panel.terms("votes")["loss"].mean(axis=0).round(9).tolist()
    best = [
        scheme for scheme, error in zip(panel.schemes, errors, strict=True) if error == min(errors)
    ]
    least = f"{number(min(errors), '.2f', 100)}% ({joined(best)})"
    if len(panel.series) == 1:
        return f"The least error is {least}. {conclusion(panel, study.manifest.runs)}"
    return f"Over {len(panel.series)} data sets, the least mean error is {least}. " + (
        comparison.across_note(panel.family) if len(panel.schemes) > 1 else ""
    )


def _comparisons(study: Study) -> Iterator[dict[str, Any]]:
    for family in families(contenders_in_study(study)):
        has_tests = len(family.datasets) >= FEWEST_DATASETS
        yield {
            "title": family.title,
            "across": comparison.across_table(family, family.names),
            "across_note": comparison.across_note(family),
            "within": comparison.within_table(family, family.names),
            "within_note": comparison.within_note(family),
            "is_short": not has_tests,
        }


def _galleries(
    study: Study, panels: list[Panel], folder: Path
) -> Iterator[tuple[str, list[Picture]]]:
    """Each learner's figures, for its largest bag and the first weighting and tie rule."""
    from weka_gudel.report.figures.catalogue import KINDS, rendered

    learners = study.manifest.settings["learners"]
    for learner in dict.fromkeys(panel.learner for panel in panels):
        panel, pictures = Panel.of(study, learner=learner), []
        for name, kind in KINDS.items():
            if kind.fits(panel):
                stem = f"{FIGURES}/{safe_name(learners.index(learner), learner)}-{name}"
                files = rendered(kind, panel)
                for ending, content in files.items():
                    with atomically(folder / f"{stem}.{ending}") as file:
                        file.write(content)
                source = "data:image/svg+xml;base64," + base64.b64encode(files["svg"]).decode()
                pictures.append(Picture(source, kind.caption, stem))
        yield learner, pictures


def _tables(study: Study) -> Iterator[tuple[str, dict[str, list[list[str]]]]]:
    """Each data set's summary rows as text, under their families' titles, baselines last."""
    rows: list[Any] = study.summary_rows()
    for dataset, own in groupby(rows, key=lambda row: row["dataset"]):
        groups: dict[str, list[list[str]]] = {}
        for row in sorted(own, key=lambda row: row["scheme"] == BASELINE):
            if row["scheme"] == BASELINE:
                size = f" ({row['members']} members)" if row["members"] else ""
                title, cells = "Baselines", [row["learner"] + size, _shown(row, *_COLUMNS[0][1:])]
            else:
                title = "{members} × {learner}, {weighting} weights, ties {ties}".format(**row)
                cells = [row["scheme"], *(_shown(row, *column[1:]) for column in _COLUMNS)]
            groups.setdefault(title, []).append(cells)
        yield dataset, groups


def _shown(row: Any, term: str, form: str, scale: float) -> str:
    return "undefined" if row[term] is None else number(row[term], form, scale)
