"""report.html and its figures. The page is one file that asks for nothing outside itself."""

import base64
from collections.abc import Iterator
from itertools import groupby, product
from pathlib import Path
from typing import Any, NamedTuple

from weka_gudel.analysis.across import FEWEST_DATASETS
from weka_gudel.analysis.comparison import families
from weka_gudel.analysis.contenders import Identity, contenders_in_study
from weka_gudel.analysis.panel import Panel, panels_of
from weka_gudel.core.losses import ZERO_ONE
from weka_gudel.report import comparison
from weka_gudel.report.command import repeating_command
from weka_gudel.report.conclusion import conclusion
from weka_gudel.report.terminal import evaluation
from weka_gudel.report.text import TermColumn, counted, harmless, joined, loss_column, term_columns
from weka_gudel.store.atomic import atomically, write_text
from weka_gudel.store.folder import FIGURES, REPORT, safe_name
from weka_gudel.store.records import BASELINE
from weka_gudel.store.study import Study


class Picture(NamedTuple):
    source: str
    caption: str
    file: str


def write_report(study: Study, folder: Path) -> Path:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    from weka_gudel.report.figures.catalogue import KINDS

    environment = Environment(
        loader=PackageLoader("weka_gudel.report", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: harmless(value) if type(value) is str else value,
    )
    # A figure of folds that are no longer there must not find its way into a paper.
    for name, ending in product(KINDS, ("svg", "pdf")):
        for stale in (folder / FIGURES).glob(f"[0-9]*-{name}.{ending}"):
            stale.unlink()
    manifest, panels = study.manifest, list(panels_of(study))
    names = [dataset.name for dataset in manifest.datasets]
    page = environment.get_template("page.html").generate(
        subject=joined(names) if len(names) < 4 else counted(len(names), "data set"),
        method=f"{evaluation(manifest.settings)}, seed {manifest.settings['seed']}",
        gaps=study.gaps(),
        conclusions=[(panel.family.title, _conclusion(study, panel)) for panel in panels],
        comparisons=list(_comparisons(study)) if len(names) > 1 else [],
        galleries=list(_galleries(study, panels, folder)),
        columns=term_columns(study.loss_function),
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
    noun, sign = ("error", "%") if study.loss_function == ZERO_ONE else ("loss", "")
    least = f"{loss_column(study.loss_function).shown(min(errors))}{sign} ({joined(best)})"
    if len(panel.series) == 1:
        return f"The least {noun} is {least}. {conclusion(panel, study.manifest.runs)}"
    return f"Over {len(panel.series)} data sets, the least mean {noun} is {least}. " + (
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

    learners = [model.learner for model in study.manifest.models if model.ensemble]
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
    columns = term_columns(study.loss_function)
    for dataset, own in groupby(rows, key=lambda row: row["dataset"]):
        groups: dict[str, list[list[str]]] = {}
        for row in sorted(own, key=lambda row: row["scheme"] == BASELINE):
            if row["scheme"] == BASELINE:
                size = f" ({row['members']} members)" if row["members"] else ""
                title, cells = "Baselines", [row["learner"] + size, _shown(row, columns[0])]
            else:
                is_bag = row["ensemble"] != row["learner"]
                identity = Identity._make(row[name] for name in Identity._fields)
                title = (identity if is_bag else identity._replace(members=None)).family_title()
                cells = [row["scheme"] or "combined", *(_shown(row, column) for column in columns)]
            groups.setdefault(title, []).append(cells)
        yield dataset, groups


def _shown(row: Any, column: TermColumn) -> str:
    return "undefined" if row[column.term] is None else column.shown(row[column.term])
