import re
import zipfile
from pathlib import Path

import pytest

from scripts import build_jar
from tests.helpers import program
from weka_gudel.learners.weka.jars import GUDEL_JAR, weka_jars


def test_the_committed_jar_was_built_from_these_sources():
    with zipfile.ZipFile(GUDEL_JAR) as jar:
        manifest = jar.read("META-INF/MANIFEST.MF").decode()
    assert build_jar.sources_digest() in manifest, "Run scripts/build_jar.py"


def test_the_jar_holds_only_our_classes_as_java_8_bytecode():
    with zipfile.ZipFile(GUDEL_JAR) as jar:
        classes = [name for name in jar.namelist() if name.endswith(".class")]
        assert {jar.read(name)[7] for name in classes} == {52}
    wekas = {name for jar in weka_jars() for name in zipfile.ZipFile(jar).namelist()}
    assert wekas.isdisjoint(classes)
    # Weka matches a short name by its ending.
    stems = [
        Path(name).stem for name in wekas if re.fullmatch(r"weka/classifiers/.*[^$]\.class", name)
    ]
    ours = [Path(name).stem for name in classes if "gudel" not in name.lower()]
    assert ours == ["NeuralNet", "RidgeModel", "BoostedTrees", "LeafwiseTrees", "ObliqueTree"]
    assert not [(a, b) for a in ours for b in stems if a.endswith(b) or b.endswith(a)]


@pytest.mark.slow
def test_the_sources_compile_without_a_warning_and_twice_alike(tmp_path):
    program("javac")
    build_jar.build(tmp_path / "one.jar")
    build_jar.build(tmp_path / "two.jar")
    assert (tmp_path / "one.jar").read_bytes() == (tmp_path / "two.jar").read_bytes()
