"""OpenML, as a mock on this machine's loopback address."""

import gzip
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import weka_gudel as wg
from tests.data.loading import cells, load
from tests.helpers import cross_validated, only, rows_of
from weka_gudel.errors import InputError

MIXED = """@relation mixed
@attribute id string
@attribute size integer
@attribute seen date yyyy-MM-dd
@attribute note string
@attribute kind {reed,fern,moss}
@attribute rare {yes,no}
@data
a,1.5,1970-01-02,'dry land',fern,no
b,2.75,?,wet,moss,yes
c,?,1970-01-01,wet,reed,no
"""
SPARSE = """@relation sparse
@attribute x numeric
@attribute kind {a,b}
@data
{0 1,1 b}
{}
{}
"""


class Mock(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address, self.replies, self.asked = f"http://127.0.0.1:{self.server_port}", {}, []

    def offer(self, arff, **about):
        about["url"] = f"{self.address}/data/v1/download/70/set.arff"
        about["md5_checksum"] = hashlib.md5(arff.encode()).hexdigest()
        self.replies["/api/v1/json/data/7"] = json.dumps({"data_set_description": about})
        self.replies["/data/v1/download/70/set.arff"] = arff


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(200 if self.path in self.server.replies else 412)
        self.end_headers()
        self.wfile.write(self.server.replies.get(self.path, "").encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def openml(monkeypatch, tmp_path):
    with Mock() as mock:
        monkeypatch.setenv("GUDEL_OPENML_SERVER", mock.address)
        monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        yield mock
        mock.shutdown()


def test_the_numbers_are_wekas_on_the_same_file(openml, weighted_plants):
    openml.offer(weighted_plants.read_text(), default_target_attribute="kind")
    found = only(wg.run("openml:7", learners="J48").summary, learner="Bagging -W J48")
    assert found.dataset == "openml-7"
    assert found.loss == pytest.approx(
        cross_validated("Bagging -W J48", weighted_plants).errorRate()
    )


@pytest.mark.parametrize("arff", [MIXED, SPARSE], ids=["mixed", "sparse"])
def test_every_value_is_the_one_that_weka_reads(openml, tmp_path, arff):
    openml.offer(arff, default_target_attribute="kind")
    (tmp_path / "same.arff").write_text(arff)
    ours = cells(load("openml:7").table)
    rows = [dict(zip(ours, row, strict=True)) for row in zip(*ours.values(), strict=True)]
    assert rows == rows_of(tmp_path / "same.arff")


def test_unused_columns_go_labels_keep_their_order_and_one_download_is_enough(openml, caplog):
    about = {"row_id_attribute": "id", "ignore_attribute": ["seen", "rare"]}
    openml.offer(MIXED, default_target_attribute="kind", **about)
    first, again = load("openml:7"), load("openml:7")
    assert (first.table.names, first.classes) == (
        ["size", "note", "kind"],
        ("reed", "fern", "moss"),
    )
    assert "left out 'id', 'seen', 'rare'" in caplog.text
    assert (again.digest, len(openml.asked)) == (first.digest, 2)
    assert len(wg.run("openml:7", folds=2).summary) == 24


def test_among_several_targets_the_user_chooses(openml, caplog):
    openml.offer(MIXED, default_target_attribute="kind,rare")
    with pytest.raises(InputError, match=r"several targets: 'kind', 'rare'. Choose with `class_`"):
        load("openml:7")
    assert load("openml:7", class_="kind").classes == ("reed", "fern", "moss")
    assert "other targets, 'rare', serve as features" in caplog.text


def test_a_cut_download_is_refused_and_a_damaged_cache_is_fetched_again(openml, tmp_path):
    openml.offer(MIXED)
    openml.replies["/data/v1/download/70/set.arff"] = MIXED[: MIXED.index("c,?")]
    with pytest.raises(InputError, match=r"openml:7 cannot be fetched .* cut short"):
        load("openml:7")
    openml.offer(MIXED)
    assert len(load("openml:7").table) == 3
    (cached,) = tmp_path.glob("cache/**/set.arff.gz")
    cached.write_bytes(gzip.compress(SPARSE.encode()))
    assert load("openml:7").classes == ("yes", "no")


@pytest.mark.parametrize(
    ("name", "reply", "message"),
    [
        ("openml:iris", "", "give the data set's number"),
        ("openml:8", "", "no public data set of that number"),
        ("openml:7", "<html>", "does not describe a data set"),
        ("openml:7", '{"data_set_description": {"url": 3}}', "does not describe a data set"),
    ],
)
def test_what_is_refused(openml, name, reply, message):
    openml.replies["/api/v1/json/data/7"] = reply
    with pytest.raises(InputError, match=message):
        load(name)
