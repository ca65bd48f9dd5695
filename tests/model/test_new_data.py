"""New data is read by what training knew."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import gudel, gudel_json, shared

FOLDER = shared("predict-inputs")


def fitted(tmp_path, data, *flags):
    done = gudel("fit", data, "-W", "J48", "-I", 5, *flags, "-o", tmp_path / "m.model")
    assert done.returncode == 0, done.stderr
    return tmp_path / "m.model"


def predicted(model, text, *flags):
    (new := model.with_name("new.csv")).write_text(text)
    return [row["predicted"] for row in gudel_json("predict", model, new, *flags)]


def refusal(model, text):
    (new := model.with_name("new.csv")).write_text(text)
    done = gudel("predict", model, new)
    assert done.returncode == 2
    return done.stderr


@pytest.fixture
def parcels(tmp_path):
    rows = (
        f"{n},{n % 10},{'Box' if n % 3 else 'Bag'},{'van' if n % 10 > 4 else 'bike'}\n"
        for n in range(60)
    )
    (tmp_path / "parcels.csv").write_text("ticket,kg,Kind,by\n" + "".join(rows))
    return fitted(tmp_path, tmp_path / "parcels.csv", "--ignore", "ticket")


@pytest.mark.parametrize(
    "text",
    [
        "KG,kind\n1,BOX\n9,bag\n",
        "7,1,Box,?\n8,9,Bag,?\n",
        "7,1,Box\n8,9,Bag\n",
        "1,Box\n9,Bag\n",
        "kg,Kind,by\n1,Box,\n9,,\n",
    ],
)
def test_other_letter_case_and_no_header_match(parcels, text):
    assert predicted(parcels, text) == ["bike", "van"]


def test_a_last_row_of_one_number_is_data(parcels):
    assert predicted(parcels, "kg,Kind,by\n1,Box,\n2,Bag,\n9.5,,\n") == ["bike", "bike", "van"]


def test_a_contradiction_is_refused_by_name(parcels):
    assert "column 'kg': it holds dates" in refusal(parcels, "kg,Kind\n2024-01-01,Box\n")
    assert "has no column 'kg'" in refusal(parcels, "Kg,KG,Kind\n1,2,Box\n")
    assert "where training had the class" in refusal(parcels, "1,7,1,Box\n2,8,9,Bag\n")


def test_a_test_file_is_read_in_the_same_way():
    flags = "-W", "J48", "-I", 3, "-T"
    done = gudel("run", "dates_train.csv", *flags, "dates_new.csv", cwd=FOLDER)
    assert (done.returncode, "column 'sown': '20230303' is no date" in done.stderr) == (2, True)
    one, twin = (
        gudel_json("run", "date_format_train.arff", *flags, name, cwd=FOLDER)
        for name in ("date_format_new.csv", "date_format_train.arff")
    )
    assert one == twin


@pytest.mark.parametrize("ignored", [(), ("--ignore", "order,placed")])
def test_kept_cells_come_back_as_they_were_typed(tmp_path, ignored):
    model = fitted(tmp_path, FOLDER / "kept_train.csv", *ignored)
    text = (FOLDER / "kept_new.csv").read_text() + "007,2022-05-09,1.50\n"
    (tmp_path / "new.csv").write_text(text)
    shown = gudel("predict", model, tmp_path / "new.csv", "--keep", "order,placed,kg").stdout
    assert [row[1:4] for row in csv.reader(io.StringIO(shown))] == list(
        csv.reader(io.StringIO(text))
    )


def test_a_kept_date_of_an_arff_file_keeps_its_pattern(tmp_path):
    data = FOLDER / "date_format_train.arff"
    rows = gudel_json("predict", fitted(tmp_path, data), data, "--keep", "day")
    assert rows[0]["day"] == data.read_text().split("@data\n")[1].split(",")[0]


@pytest.mark.parametrize("text", ["TICKET,kg,Kind\n07,1,Box\n", "07,1,Box\n08,2,Bag\n"])
def test_a_kept_column_is_found_as_a_feature_is(parcels, text):
    (new := parcels.with_name("new.csv")).write_text(text)
    assert list(gudel_json("predict", parcels, new, "--keep", "ticket")[0].values())[1] == "07"


def test_a_long_id_that_weka_has_rounded_is_not_kept(parcels):
    columns = "@attribute id numeric\n@attribute kg numeric\n@attribute Kind {Box}\n"
    new = parcels.with_name("new.arff")
    new.write_text(f"@relation r\n{columns}@data\n720000000000040041,1,Box\n")
    assert "loses its last digits" in gudel("predict", parcels, new, "--keep", "id").stderr


def test_an_index_can_be_kept(parcels):
    (new := parcels.with_name("new.csv")).write_text("index,kg,Kind\n0,1,Box\n1,9,Bag\n")
    assert [row["index"] for row in gudel_json("predict", parcels, new, "--keep", "index")] == [
        "0",
        "1",
    ]


@pytest.mark.parametrize("text", ["a,b\n0,5\n9,5\n", "0,5\n9,5\n", "a,b,y\n0,5,low\n9,5,high\n"])
def test_a_model_of_an_array_takes_a_file_by_place(tmp_path, text):
    model = wg.GudelClassifier().fit([[0, 5], [9, 5]] * 10, ["low", "high"] * 10)
    model.save(tmp_path / "m.model")
    assert predicted(tmp_path / "m.model", text) == ["low", "high"]


def test_a_newline_in_a_name_is_matched(tmp_path):
    (tmp_path / "t.csv").write_text('"net\nkg",y\n' + "1,a\n9,b\n" * 10)
    assert predicted(fitted(tmp_path, tmp_path / "t.csv"), '"net\nkg"\n1\n9\n') == ["a", "b"]


def test_the_estimator_knows_its_dates_and_its_names():
    days = pd.DataFrame({"Day": pd.date_range("2024-01-01", periods=40)})
    model = wg.GudelClassifier().fit(days, np.arange(40) >= 20)
    assert model.predict(pd.DataFrame({"day": ["2024-01-02", "2024-02-08"]})).tolist() == [
        False,
        True,
    ]
    with pytest.raises(wg.GudelError, match="'20240102' is no date"):
        model.predict(pd.DataFrame({"Day": [20240102]}))


def in_parts_and_whole(monkeypatch, *arguments):
    whole = gudel("predict", *arguments)
    with monkeypatch.context() as patch:
        patch.setattr("weka_gudel.cli.predict._PART_CELLS", 400)
        patch.setattr("weka_gudel.data.readers.blocks.BLOCK_CELLS", 400)
        patch.setattr("weka_gudel.report.formats._ROWS_A_BATCH", 70)
        return gudel("predict", *arguments), whole


@pytest.mark.parametrize("form", ["csv", "json", "arff"])
@pytest.mark.parametrize("ending", ["csv", "arff"])
def test_a_large_file_is_answered_in_parts_as_if_whole(parcels, ending, form, monkeypatch):
    rows = [f"t{n},{n % 11},{'Tube' if n % 50 == 7 else 'Box'}" for n in range(600)]
    rows[507] = "t507,1,Tin"
    rows[500] = "t500,007,Bag"  # So the kept numbers of all parts must stay text.
    head = "ticket,kg,Kind"
    if ending == "arff":
        kinds = "ticket string", "kg numeric", "Kind {Box,Bag,Tube,Tin}"
        head = "@relation r\n" + "".join(f"@attribute {kind}\n" for kind in kinds) + "@data"
    (new := parcels.with_name(f"new.{ending}")).write_text("\n".join([head, *rows]))
    flags = "--keep", "ticket,kg", "--format", form
    parted, whole = in_parts_and_whole(monkeypatch, parcels, new, *flags)
    assert parted.stdout == whole.stdout
    assert "t599" in parted.stdout
    assert "12 of 600 values count as missing" in whole.stderr
    assert "'Tin', 'Tube'" in whole.stderr
    assert parted.stderr.count("count as missing") == 1
    assert "12 values count as missing, since training never saw labels such as 'T" in parted.stderr


@pytest.mark.parametrize(
    ("last", "cause"),
    [("601,inf,Box", "the value is infinite"), ("All,2700,Box", "looks like a total")],
)
def test_a_fault_in_the_last_part_is_all_that_is_shown(parcels, last, cause, monkeypatch):
    rows = (f"{n},{n % 10},Box\n" for n in range(600))
    (new := parcels.with_name("new.csv")).write_text("ticket,kg,Kind\n" + "".join(rows) + last)
    parted, whole = in_parts_and_whole(monkeypatch, parcels, new)
    assert (parted.returncode, parted.stdout, parted.stderr) == (2, "", whole.stderr)
    assert "line 602" in parted.stderr
    assert cause in parted.stderr
