import zipfile

import pytest

from scripts import build_jar
from tests.helpers import program
from weka_gudel.learners.weka.jars import GUDEL_JAR


def test_the_committed_jar_was_built_from_these_sources():
    with zipfile.ZipFile(GUDEL_JAR) as jar:
        manifest = jar.read("META-INF/MANIFEST.MF").decode()
    assert build_jar.sources_digest() in manifest, "Run scripts/build_jar.py"


def test_the_jar_holds_only_our_classes_as_java_8_bytecode():
    with zipfile.ZipFile(GUDEL_JAR) as jar:
        classes = [name for name in jar.namelist() if name.endswith(".class")]
        assert {jar.read(name)[7] for name in classes} == {52}
    assert all("gudel" in name.lower() for name in classes)


@pytest.mark.slow
def test_the_sources_compile_without_a_warning_and_twice_alike(tmp_path):
    program("javac")
    build_jar.build(tmp_path / "one.jar")
    build_jar.build(tmp_path / "two.jar")
    assert (tmp_path / "one.jar").read_bytes() == (tmp_path / "two.jar").read_bytes()
