import pytest

from tests.data.loading import cells, load, saved
from weka_gudel.errors import InputError

HEADER = "@relation r\n@attribute x numeric\n@attribute c {p,q}\n@attribute y {a,b}\n@data\n"
ROWS = "1,p,a\n% a comment\n2,q,b\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + ROWS + "3,,a", "line 9: an empty cell"),
        (HEADER + ROWS + "3,,p,a", "line 9: an empty cell"),
        (HEADER + ROWS + "3,5,p,a", "line 9: .* the row has 4. .* decimals with a point"),
        (HEADER + ROWS + "3,p,{2}", "line 9: .* the row has 2"),
        (HEADER + ROWS + "10d,p,a", "line 9, column 'x': '10d' is not a number"),
        (HEADER + ROWS + "3,p,a,{two}", "line 9: 'two' is not a weight"),
        (HEADER + ROWS + "3,p,a,{NaN}", "line 9: the row's weight is nan"),
        (HEADER + ROWS + "3,p,a,{2},7", "line 9: '7' is one word too many"),
        (HEADER + ROWS + "{0 3, 2 c}", "line 9, column 'y': the label 'c'"),
        (HEADER + ROWS + "{2 a, 0 3}", "line 9: a sparse row's indices"),
        (HEADER + ROWS + "{0 1, 1 p, 2 a, 3 4}", "line 9: a sparse row's indices"),
        (HEADER + ROWS + "{0 3} 4", "line 9: '4' is one word too many"),
        (HEADER.replace("{p,q}", "{p,p}"), "line 3: .*duplicate labels"),
        (HEADER.replace("{p,q}", "{p,q"), "line 3: .*expected at end"),
        (HEADER.replace("numeric", "date yyyy") + "May,p,a", "line 6, column 'x': 'May' does not"),
        (
            HEADER.replace("numeric", "relational\n@attribute z real\n@end x"),
            "line 2: .*relational",
        ),
        ("@relation r\n@attribute x numeric", "ends before @data"),
        ("x,y\n1,a\n", "line 1: an ARFF file begins with @relation"),
    ],
)
def test_faults_are_placed_and_explained(tmp_path, content, message):
    with pytest.raises(InputError, match=f"bad.arff.*{message}"):
        load(saved(tmp_path, content, "bad.arff"))


def test_missing_and_nominal_apply_to_arff_too(tmp_path):
    path = saved(tmp_path, HEADER + ROWS + "NA,p,a\n-9,p,b\n", "a.arff")
    table = load(path, missing="NA,-9,p", nominal="x").table
    assert cells(table)["x"] == ["1", "2", None, None]
    assert cells(table)["c"] == [None, "q", None, None]
    assert table.columns[1].labels == ("q",)


def test_keel_names_its_class_whatever_the_files_ending(tmp_path):
    keel = HEADER.replace("numeric", "real[0.0,3.0]").replace(
        "@data", "@inputs x, y\n@outputs c\n@data"
    )
    dataset = load(saved(tmp_path, keel + ROWS, "a.dat"))
    assert dataset.classes == ("p", "q")


def test_attribute_weights_are_kept(tmp_path):
    path = saved(tmp_path, HEADER.replace("numeric", "numeric {0.5}") + ROWS, "a.arff")
    assert [column.weight for column in load(path).table.columns] == [0.5, 1, 1]
