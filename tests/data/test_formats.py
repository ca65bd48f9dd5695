"""Excel, Parquet, zips, frames and libsvm give the numbers of the same table as CSV."""

import zipfile
from datetime import date, timedelta

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import load_svmlight_file

import weka_gudel as wg
from tests.helpers import shared
from weka_gudel.data import limits
from weka_gudel.data.sources import find_sources
from weka_gudel.loading import load
from weka_gudel.spec.options import Options

NAMES = ["sown", "kg", "bed", "crop"]
ROWS = [
    [
        date(2024, 1, 1) + timedelta(n),
        n / 8 if n % 7 else None,
        [None, "n", "s"][n % 3],
        "ab"[n % 2],
    ]
    for n in range(1, 30)
]
FRAME = pl.DataFrame(ROWS, schema=NAMES, orient="row")


def loaded(data, **options):
    return load(find_sources(data)[0], Options.parse(options))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def zipped(path, **files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return path


@pytest.fixture
def clean(tmp_path):
    FRAME.write_csv(tmp_path / "beds.csv")
    return loaded(tmp_path / "beds.csv").digest


def test_a_sheet_is_read_as_csv_is(tmp_path, clean, caplog):
    sheets = {"Beds": [["Trial"], [], NAMES, *ROWS], "Few": [NAMES, *ROWS[:9]]}
    path = workbook(tmp_path / "beds.xlsx", **sheets)
    assert loaded(path).digest == clean
    assert "read the sheet 'Beds', not 'Few'" in caplog.text
    assert [len(loaded(path, sheet=which).table) for which in ("Few", 2, 1)] == [9, 9, 29]
    with pytest.raises(wg.GudelError, match="Choose from 'Beds', 'Few'"):
        loaded(path, sheet="Nope")


def test_a_decimal_comma_is_for_cells_of_text_alone(tmp_path):
    path = workbook(tmp_path / "b.xlsx", Beds=[["kg", "y"], [1.125, "a"], ["2,375", "b"]])
    assert loaded(path, decimal="comma").table.values_of(0).tolist() == [1.125, 2.375]


def test_a_formula_with_no_value_is_not_taken_for_a_gap(tmp_path):
    path = workbook(tmp_path / "b.xlsx", Beds=[NAMES, *ROWS, [None, "=1+1", "n", "a"]])
    with pytest.raises(wg.GudelError, match="cell B31: its formula was saved with no value"):
        loaded(path)


def test_parquet_and_frames_are_read_as_csv_is(tmp_path, clean):
    FRAME.write_parquet(tmp_path / "beds.parquet")
    assert loaded(tmp_path / "beds.parquet").digest == clean
    assert loaded(FRAME).digest == clean
    assert loaded((FRAME.drop("crop"), FRAME["crop"])).table.names == NAMES


def test_the_estimator_takes_polars():
    model = wg.GudelClassifier().fit(FRAME.drop("crop"), FRAME["kg"].fill_null(0) > 2)
    assert model.feature_names_in_.tolist() == NAMES[:3]
    assert model.predict(FRAME.drop("crop")[[0, -1]]).tolist() == [False, True]


def test_pandas_reading_of_a_file_is_read_as_the_file_is(tmp_path, clean):
    (path := tmp_path / "padded.csv").write_text(FRAME.write_csv(null_value=" "))
    assert loaded(path).digest == loaded(pd.read_csv(path)).digest == clean


def test_a_zip_gives_its_one_table(tmp_path, clean):
    text, book = FRAME.write_csv(), workbook(tmp_path / "b.xlsx", Beds=[NAMES, *ROWS]).read_bytes()
    assert loaded(zipped(tmp_path / "a.zip", beds_csv=text, README="Beds")).digest == clean
    assert loaded(zipped(tmp_path / "b.zip", beds_xlsx=book)).digest == clean
    with pytest.raises(wg.GudelError, match=r"holds 'a\.csv', 'b\.csv', but a zip must hold one"):
        loaded(zipped(tmp_path / "c.zip", a_csv=text, b_csv=text))


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "zip"])
def test_a_damaged_file_is_one_error(tmp_path, ending):
    (path := tmp_path / f"beds.{ending}").write_text(FRAME.write_csv())
    with pytest.raises(wg.GudelError, match=f"beds.{ending} cannot be read as"):
        loaded(path)
    path.write_bytes(b"")
    with pytest.raises(wg.GudelError, match=r"cannot be read as .*: it is empty\.$"):
        loaded(path)


def test_each_is_refused_past_its_limit(tmp_path):
    spaces = b" " * (limits.WORKBOOK_BYTES + 1)
    book = openpyxl.Workbook()
    book.active["XFD20000"] = 1
    book.save(tmp_path / "far.xlsx")
    pl.select(x=pl.repeat(0, limits.LINES + 1, dtype=pl.Int8)).write_parquet(
        tmp_path / "long.parquet"
    )
    packed = [zipped(tmp_path / f"big.{ending}", a_csv=spaces) for ending in ("xlsx", "zip")]
    for path in (*packed, tmp_path / "far.xlsx", tmp_path / "long.parquet"):
        with pytest.raises(wg.GudelError, match="which is the limit"):
            loaded(path)


def test_long_ids_stay_apart_as_groups():
    frame = pd.read_csv(path := shared("predict-inputs/long_ids.csv"))
    for data in (path, frame, pl.read_csv(path)):
        assert loaded(data, group="id").groups.size == frame["id"].nunique()
    with pytest.raises(wg.GudelError, match="loses its last digits"):
        loaded(frame.astype({"id": float}), group="id")


@pytest.mark.parametrize(
    "text",
    [
        "1 qid:1 1:0.5 3:2\n-1 qid:2 2:1\n",
        "1 0:0.5 2:2\n-1 1:1\n",
        "1 qid:1 1:0.5\n-1 qid:1 2:1\n",
        shared("predict-inputs/libsvm_no_suffix").read_text(),
    ],
)
def test_libsvm_needs_no_ending(tmp_path, text):
    (path := tmp_path / "rows").write_text(text)
    found = loaded(path).table.values.toarray()[:, :-1]
    np.testing.assert_array_equal(found, load_svmlight_file(str(path))[0].toarray())
