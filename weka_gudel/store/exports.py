"""The ARFF files of a results folder. Each is derived from the fold files."""

from collections.abc import Iterator

from weka_gudel.core.decomposition import means
from weka_gudel.core.predictions import UNLABELLED
from weka_gudel.store.arff import Cell, Row, arff_lines, arff_of_rows, columns_of
from weka_gudel.store.records import INSTANCE_TERMS, FoldRecord, unpacked
from weka_gudel.store.study import KEYS, SUMMARY_COLUMNS, TERMS, Series, Study

_EXPERIMENTER_KEYS = (
    "Key_Dataset",
    "Key_Run",
    "Key_Fold",
    "Key_Scheme",
    "Key_Scheme_options",
    "Key_Scheme_version_ID",
)


def summary_arff(study: Study) -> Iterator[str]:
    return arff_of_rows("gudel-summary", SUMMARY_COLUMNS, study.summary_rows())


def curves_arff(study: Study) -> Iterator[str]:
    return arff_of_rows("gudel-curves", SUMMARY_COLUMNS, study.curve_rows())


def results_arff(study: Study) -> Iterator[str]:
    """A row for each data set, run, fold and result, as Weka's Experimenter writes them."""
    # Two spellings of one command line are one scheme to Weka, which refuses a repeated row.
    unique: dict[tuple[Cell, ...], Row] = {}
    for series in study.series():
        for record in series.records:
            for row in _experimenter_rows(series, record, study.basis):
                unique.setdefault(tuple(row[key] for key in _EXPERIMENTER_KEYS), row)
    rows = list(unique.values())
    return arff_of_rows("gudel-results", list(rows[0] if rows else _EXPERIMENTER_KEYS), rows)


def _experimenter_rows(series: Series, record: FoldRecord, basis: str) -> Iterator[Row]:
    terms = means(record.sums[basis])
    for index, key in enumerate(record.results):
        place = series.dataset.name, str(record.id.run), str(record.id.fold)
        command = key.weka_class, key.weka_options, key.weka_version_id
        yield {
            **dict(zip(_EXPERIMENTER_KEYS, (*place, *command), strict=True)),
            "Number_of_training_instances": record.training_rows,
            **{name: values[index] for name, values in record.measures.items()},
            **{name.capitalize(): terms[name][index] for name in TERMS},
            "Fold_seed": record.seed,
            **{name.capitalize(): value for name, value in key.described().items()},
            "Loss_function": series.loss_function,
        }


def instances_arff(study: Study) -> Iterator[str]:
    """A row for each test instance and result."""
    classes = [label for dataset in study.manifest.datasets for label in dataset.classes]
    columns = columns_of(KEYS, study.summary_rows())
    columns |= dict.fromkeys(("run", "fold", "row", "weight"))
    columns |= {name: list(dict.fromkeys(classes)) for name in ("label", "predicted")}
    columns |= dict.fromkeys(("tied_classes", *INSTANCE_TERMS))
    rows = (
        row
        for series in study.series()
        for record in series.records
        for row in _instance_rows(series, record)
    )
    return arff_lines("gudel-instances", columns, rows)


def _instance_rows(series: Series, record: FoldRecord) -> Iterator[list[Cell]]:
    classes = series.dataset.classes
    for index, key in enumerate(record.results):
        leading = [series.dataset.name, *key.described().values(), record.id.run, record.id.fold]
        winners = unpacked(record.winners[index], len(classes))
        tied = unpacked(record.tied[index], len(classes)).sum(axis=1)
        terms = record.extras["instance_terms"][index]
        for i in record.rows.argsort():
            label = None if record.labels[i] == UNLABELLED else classes[record.labels[i]]
            predicted = classes[winners[i].argmax()] if winners[i].any() else None
            yield [
                *leading,
                record.rows[i],
                record.weights[i],
                label,
                predicted,
                tied[i],
                *terms[i],
            ]
