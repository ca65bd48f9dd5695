"""Run the examples of the README and of docs/, each page in a folder of its own.

- A ``console`` block: each ``$`` line is run, and what follows it must be its output.
- A ``pycon`` block is a doctest. In both, ``...`` stands for any text.
- A ``python`` block is run as a script.
- A block whose fence names a file, such as ``toml study.toml``, is written to that file.
"""

import doctest
import os
import re
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT, execute, python, uci
from weka_gudel.experiment.options import DECLARATIONS, flag_of

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LENIENT = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
UCI_SETS = ("glass", "diabetes", "iris", "sonar", "vote", "zoo")


def run_console(block):
    env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, expected = re.split(r"(?<!\\)\n", example, maxsplit=1)
        done = execute("bash", "-c", f"({command}) 2>&1", env=env)
        assert (done.returncode != 0) == ("gudel: error" in expected), done.stdout
        if expected:
            assert doctest.OutputChecker().check_output(expected, done.stdout, LENIENT), done.stdout


def run_doctest(block, names):
    test = doctest.DocTestParser().get_doctest(block, names, "example", None, 0)
    assert not doctest.DocTestRunner(optionflags=LENIENT).run(test, clear_globs=False).failed
    names.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {}
    assert text.startswith("# ")
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for language, file_name, block in BLOCK.findall(text):
        for name in UCI_SETS:
            if f"{name}.arff" in block and not Path(f"{name}.arff").exists():
                Path(f"{name}.arff").symlink_to(uci(name))
        if file_name:
            Path(file_name).write_text(block, "utf-8")
        elif language == "console":
            run_console(block)
        elif language == "pycon":
            run_doctest(block, names)
        elif language == "python":
            python(block)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert not [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme]


def test_every_option_is_documented():
    page = (ROOT / "docs/running.md").read_text("utf-8")
    assert not [name for name in DECLARATIONS if flag_of(name) not in page or name not in page]
