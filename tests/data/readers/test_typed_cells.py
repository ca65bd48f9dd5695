"""Money, percentages, local dates, codes and totals, in a file, a DataFrame and for a model."""

from datetime import UTC, date, datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import weka_gudel as wg
from tests.data.loading import cells, load, saved
from tests.helpers import gudel, gudel_json
from weka_gudel.data.dates import readings
from weka_gudel.errors import InputError


def frame_of(values):
    return pd.DataFrame({"x": values, "y": ["ab"[n % 2] for n in range(len(values))]})


def file_of(folder, values, name="data.csv"):
    return saved(folder, frame_of(values).to_csv(index=False), name)


def ms(*parts):
    return 1000 * datetime(*parts, tzinfo=UTC).timestamp()


READ = [
    (["$4.50", " $-   ", "$1,23,456.50"], [4.5, 0, 123456.5]),
    (["Sat, 06 Jan 2024", "Sun, 07 Jan 2024"], [ms(2024, 1, 6), ms(2024, 1, 7)]),
    (["10-10-10", "20-20-20", "5-10-10"] * 2, ["10-10-10", "20-20-20", "5-10-10"] * 2),
    (["$2.39", "$1,234.50", "-$3", "$-4", "($5.00)", "7"], [2.39, 1234.5, -3, -4, -5, 7]),
    (["$1,234", "$950"], [1234, 950]),
    (["1.234,50 €", "7,25\u00a0€", "-3 €"], [1234.5, 7.25, -3]),
    (["CHF 1'234.50", "CHF 2.00"], [1234.5, 2]),
    (["10%", "7.1 %", "-2%", "(3%)", "0", "N/A"], [0.1, 0.071, -0.02, -0.03, 0, None]),
    (["(12.50)", "3.25"], [-12.5, 3.25]),
    (["#DIV/0!", "3.25", "#N/A"], [None, 3.25, None]),
    (["#N/A", "oak", "#REF!"], [None, "oak", None]),
    (["01/02/2024", "13/02/2024"], [ms(2024, 2, 1), ms(2024, 2, 13)]),
    (["1/2/2024 1:05 PM", "2/13/2024 12:30 AM"], [ms(2024, 1, 2, 13, 5), ms(2024, 2, 13, 0, 30)]),
    (["31.12.99", "01.02.03"], [ms(1999, 12, 31), ms(2003, 2, 1)]),
    (["2024/01/02", "2024-03-04"], [ms(2024, 1, 2), ms(2024, 3, 4)]),
    (["3 Mar 2021", "March 4, 2021", "05-Mar-21"], [ms(2021, 3, day) for day in (3, 4, 5)]),
    (["01/01/2024", "02/02/2024"], [ms(2024, 1, 1), ms(2024, 2, 2)]),
]
LABELS = [
    [f"{number}{colour}" for number in range(2000, 2006) for colour in ("RED", "BLU")],
    [f"{number}{seat}" for number in range(10, 20) for seat in "AB"],
    ["1.2.10", "1.2.11", "1.3.10"],
    ["$", "$$", "$$$"],
]


@pytest.mark.parametrize(("typed", "meant"), READ + [(labels, labels) for labels in LABELS])
def test_a_cell_has_the_value_that_was_meant(typed, meant, tmp_path):
    for data in (file_of(tmp_path, typed), frame_of(typed)):
        assert cells(load(data, use="x").table)["x"] == meant


@pytest.mark.parametrize(
    ("typed", "message", "flags", "meant"),
    [
        (["01/02/2024", "03/04/2024"], "date_order='dmy'", {"date_order": "mdy"}, ms(2024, 1, 2)),
        (["24/01/31", "24/02/01"], "date_order='ymd'", {"date_order": "ymd"}, ms(2024, 1, 31)),
        (["€1.234", "€950"], "could be 1.234 or 1234", {"decimal": ","}, 1234),
        (["13/01/2024", "01/13/2024"], "line 3.* another order", {"nominal": "x"}, "13/01/2024"),
        (["$5", "€5"], "line 3.* another unit", {"nominal": "x"}, "$5"),
        (["5%", "7"], "line 3.* another unit", {"nominal": "x"}, "5%"),
    ],
)
def test_a_column_that_stays_ambiguous_needs_one_flag(typed, message, flags, meant, tmp_path):
    with pytest.raises(InputError, match=message):
        load(path := file_of(tmp_path, typed))
    assert cells(load(path, **flags).table)["x"][0] == meant


@given(st.dates(date(1000, 1, 1)), st.sampled_from("/.-"))
def test_a_local_date_is_its_iso_date(day, mark):
    for order, parts in (("dmy", (day.day, day.month)), ("mdy", (day.month, day.day))):
        assert readings(mark.join(map(str, (*parts, day.year))))[order] == ms(*day.timetuple()[:3])


def test_another_column_can_show_the_order(tmp_path):
    path = saved(tmp_path, "sent,paid,y\n01/02/2024,01/30/2024,a\n03/04/2024,02/01/2024,b\n")
    assert cells(load(path).table)["sent"][0] == ms(2024, 1, 2)


def test_a_class_of_a_few_percentages_keeps_its_labels(tmp_path):
    path = saved(tmp_path, "x,y\n1,10%\n2,20%\n3,10%\n")
    assert load(path).classes == ("10%", "20%")
    assert cells(load(path, loss_function="squared").table)["y"] == [0.1, 0.2, 0.1]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_no_mark(tmp_path, encoding):
    path = saved(tmp_path, "town,y\nKöln,a\nŁódź,b\n".encode(encoding))
    assert cells(load(path).table)["town"] == ["Köln", "Łódź"]


SALES = [f"{shop},{n * 7 % 11 + 1},{n * n % 13 + 2}" for n, shop in enumerate("aaaabbbbcccc")]


def summed(name, rows):
    return ",".join([name, *(str(sum(int(row.split(",")[c]) for row in rows)) for c in (1, 2))])


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ([*SALES, summed("Grand Total", SALES)], 14),
        ([summed("Total", SALES), *SALES], 2),
        ([*SALES[:4], summed("a subtotal", SALES[:4]), *SALES[4:]], 6),
        ([*SALES[:4], summed("", SALES[:4]), *SALES[4:], summed("", SALES[4:])], 6),
    ],
)
@pytest.mark.parametrize("ignore", [None, "shop"])
def test_a_total_is_never_data(tmp_path, rows, line, ignore):
    path = saved(tmp_path, "\n".join(["shop,visits,sales", *rows]))
    with pytest.raises(InputError, match=f"line {line}: .* total"):
        load(path, loss_function="squared", ignore=ignore)
    assert len(load(path, loss_function="squared", keep_rows=True).table) == len(rows)


def test_a_label_may_be_called_total(tmp_path):
    rows = [row.replace("b", "total loss").replace("c", "average") for row in SALES]
    assert len(load(saved(tmp_path, "\n".join(["claim,x,y", *rows]))).table) == len(rows)


def test_notes_below_an_empty_row_are_skipped(tmp_path, caplog):
    path = saved(tmp_path, "\n".join(["shop,x,y", *SALES, "", "Notes:", "", "In tonnes.,,"]))
    assert len(load(path).table) == len(SALES)
    assert "skipped the notes below line 13" in caplog.text


def fitted(folder, low, high):
    table = pd.DataFrame({"x": [*low, *high] * 6, "y": (["low"] * 2 + ["high"] * 2) * 6})
    table.to_csv(folder / "train.csv", index=False)
    assert gudel("fit", "train.csv", "-W", "J48", "-I", 5, "-o", "m", cwd=folder).returncode == 0
    return folder / "m"


@pytest.mark.parametrize(
    ("low", "high", "new"),
    [
        (["01/02/2024", "13/02/2024"], ["01/11/2024", "13/11/2024"], ["12/01/2024", "01/12/2024"]),
        (["02/01/2024", "02/13/2024"], ["11/01/2024", "11/13/2024"], ["01/12/2024", "12/01/2024"]),
        (["01/02/2024", "13/02/2024"], ["01/11/2024", "13/11/2024"], ["2024-01-12", "2024-12-01"]),
        (["5%", "10%"], ["80%", "90%"], ["0.05", "0.95"]),
        (["0.05", "0.1"], ["0.8", "0.9"], ["5%", "95%"]),
        (["2,50 €", "3,50 €"], ["1.100,50 €", "1.200,50 €"], ["2 €", "1.300,00 €"]),
        (["$2.50", "$3.50"], ["$80", "$90"], ["2", "95"]),
    ],
)
def test_a_model_remembers_the_form(tmp_path, low, high, new):
    model = fitted(tmp_path, low, high)
    rows = gudel_json("predict", model, file_of(tmp_path, new))
    assert [row["predicted"] for row in rows] == ["low", "high"]
    loaded = wg.GudelStackClassifier.load(model)
    assert loaded.predict(pd.DataFrame({"x": new})).tolist() == ["low", "high"]


@pytest.mark.parametrize(
    ("low", "high", "new"),
    [
        (["5%", "10%"], ["80%", "90%"], ["5", "95"]),
        (["5", "10"], ["80", "90"], ["5%", "95%"]),
        (["$5", "$10"], ["$80", "$90"], ["€5", "€95"]),
    ],
)
def test_a_model_refuses_another_unit(tmp_path, low, high, new):
    done = gudel("predict", fitted(tmp_path, low, high), file_of(tmp_path, new))
    assert (done.returncode, "column 'x': its numbers have" in done.stderr) == (2, True)


def test_a_frames_columns_settle_each_other():
    frame = frame_of(["1.234 €", "950 €"])
    with pytest.raises(InputError, match=r"could be 1\.234 or 1234"):
        load(frame)
    frame.insert(1, "tip", ["1,50 €", "2,75 €"])
    assert cells(load(frame).table)["x"] == [1234, 950]


def test_an_estimator_remembers_the_decimal_mark():
    prices = pd.DataFrame({"price": ["2,50 €", "1.200,50 €"] * 10})
    model = wg.GudelClassifier().fit(prices, ["low", "high"] * 10)
    assert model.predict(pd.DataFrame({"price": ["1.300 €"]})).tolist() == ["high"]


def test_a_columns_order_in_training_counts_before_another_columns(tmp_path):
    rows = "13/01/2024,01/20/2024,early\n13/11/2024,01/20/2024,late\n" * 10
    gudel("fit", saved(tmp_path, "eu,us,y\n" + rows), "-W", "J48", "-o", tmp_path / "m")
    new = saved(tmp_path, "eu,us\n01/12/2024,01/20/2024\n", "new.csv")
    assert gudel_json("predict", tmp_path / "m", new)[0]["predicted"] == "late"


def test_a_category_in_parquet_stays_labels(tmp_path):
    frame_of(pd.Categorical(["(1)", "(2)"])).to_parquet(tmp_path / "a.parquet")
    assert cells(load(tmp_path / "a.parquet").table)["x"] == ["(1)", "(2)"]
