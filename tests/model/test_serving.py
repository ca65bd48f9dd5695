"""A model in a server: rows as dicts, workers that are forked, and progress."""

import json
import re
import socket
import subprocess
import sys
from http.client import HTTPConnection

import pytest

import weka_gudel as wg
from tests.data.loading import load
from tests.helpers import ROOT, execute, gudel, python
from tests.model import tables
from weka_gudel.model.training import train
from weka_gudel.spec.model import ModelSpec

pytestmark = pytest.mark.slow
FORKING = """
import os, sys, weka_gudel as wg
model, row = wg.GudelStackClassifier.load(sys.argv[1]), {"c": 0, "b": 0, "a": 2}
for _ in range(2):
    if not os.fork():
        try:
            print(*model.predict(row), flush=True)
        except wg.GudelError as error:
            print(str(error)[:23], flush=True)
        sys.exit()
    os.wait()
    model.predict(row)
"""


@pytest.fixture(scope="module")
def model():
    X, _ = tables.noise(100, 1)
    return wg.GudelStackClassifier(members=5).fit(X, X["a"] > 0)


def test_rows_may_be_dicts_in_any_order(model):
    X, _ = tables.noise(4, 2)
    X.loc[0, "b"] = None
    rows = X[["c", "a", "b"]].to_dict("records")
    rows[0]["b"] = None
    assert (model.predict_proba(rows) == model.predict_proba(X)).all()
    assert (model.predict_proba(rows[0]) == model.predict_proba(X[:1])).all()
    assert (model.predict_proba(X.to_dict("list")) == model.predict_proba(X)).all()
    with pytest.raises(ValueError, match="Only some rows of X have 'b'"):
        model.predict([*rows, {"a": 1, "c": 2}])
    with pytest.raises(ValueError, match="yet now missing:\n- b"):
        model.predict([{"a": 1, "c": 2}])


def test_a_child_answers_unless_java_ran_before_the_fork_and_always_ends(model, tmp_path):
    model.save(path := tmp_path / "m.model")
    assert python(FORKING, path).stdout.splitlines() == ["True", "This process was forked"]
    path.write_bytes(path.read_bytes().replace(b"weka-gudel {", b"weka-gudel [", 1))
    refusal = execute(sys.executable, "-c", FORKING, path).stderr.splitlines()[-1]
    assert "cannot be read as a Weka model: it is damaged" in refusal


def test_the_manuals_server_answers_in_forked_workers(tmp_path):
    section = (ROOT / "docs/guides/models.md").read_text("utf-8").partition("## Serve it")[2]
    (tmp_path / "serve.py").write_text(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1])
    gudel("fit", ROOT / "examples/plums.csv", "-I", 3, "-o", "plums.model", cwd=tmp_path)
    flags = re.search(r"^gunicorn (.*)", section, re.MULTILINE)[1].split()
    body = re.search(r"curl .*'(.*)'", section)[1].encode()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = sys.executable, "-m", "gunicorn", *flags, "-b", f"fd://{listener.fileno()}"
        server = subprocess.Popen(command, cwd=tmp_path, pass_fds=[listener.fileno()])
        try:
            client = HTTPConnection(*listener.getsockname(), timeout=120)
            client.request("POST", "/", body)
            answer = json.load(client.getresponse())
        finally:
            server.terminate()
            assert server.wait(60) == 0
    loaded = wg.GudelStackClassifier.load(tmp_path / "plums.model")
    assert answer == loaded.predict(json.loads(body)).tolist()


@pytest.mark.parametrize("stock", [False, True])
def test_progress_moves_by_members(stock):
    learners = ["J48", "sklearn:GaussianNB", "LeafwiseTrees"]
    spec, seen = ModelSpec.parse({"learners": learners, "members": [4, 3, 6]}), []
    train(spec, load(tables.noise(100, 1)), 1, lambda *state: seen.append(state[:2]), stock)
    assert sorted(seen) == seen
    assert {(done, 13) for done in (*range(8), 13)} < set(seen)
