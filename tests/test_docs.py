"""Run the examples of the README and of docs/, and check their links.

Each page runs in a folder of its own, and so does each ``##`` section of a guide.

- A ``console`` block: each ``$`` line is run, and what follows it must be its output.
- A ``pycon`` block is a doctest. In both, ``...`` stands for any text.
- A ``python`` block is run as a script.
- A block whose fence names a file, such as ``toml study.toml``, is written to that file.
"""

import doctest
import os
import re
import shlex
import shutil
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from tests.helpers import ROOT, execute, gudel, python, uci

README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
# A newcomer has only what a clone holds.
FIRST_PAGES = (README, ROOT / "docs/tutorial.md")
BLOCK = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# Arguments that the shell would not expand, and then perhaps a pipe or a file for the output.
PLAIN_COMMAND = re.compile(
    r"""gudel (?P<arguments>(?:[\w ,./:=-]|"[^"$`]*"|'[^']*')+?)(?P<rest>(?: [|>] .*)?)"""
)
LENIENT = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
UCI_SETS = ("glass", "diabetes", "iris", "sonar", "vote", "zoo")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def prose_of(text):
    """The text with its code blocks blanked, and all else in its place."""
    return BLOCK.sub(lambda block: " " * len(block[0]), text)


def anchor_of(heading):
    """As GitHub makes it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page.read_text("utf-8")), re.MULTILINE)
    return [anchor_of(heading) for heading in headings]


def parts_with_examples():
    for page in PAGES:
        text, starts = page.read_text("utf-8"), {0: name_of(page)}
        if page.parent.name == "guides":
            for heading in re.finditer(r"^## (.+)", prose_of(text), re.MULTILINE):
                starts[heading.start()] = f"{name_of(page)}#{anchor_of(heading[1])}"
        for start, end in pairwise([*starts, len(text)]):
            if blocks := BLOCK.findall(text[start:end]):
                yield pytest.param(page, blocks, id=starts[start])


def output_of(command, page):
    """A plain gudel command shares this process's Java, except in the README."""
    env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    plain = PLAIN_COMMAND.fullmatch(command.replace("\\\n", ""))
    if page == README or plain is None:
        done = execute("bash", "-c", f"({command}) 2>&1", env=env)
        return done.returncode, done.stdout
    ours = gudel(*shlex.split(plain["arguments"]))
    rest = execute("bash", "-c", f"(cat {plain['rest']}) 2>&1", input=ours.stdout, env=env)
    return ours.returncode or rest.returncode, ours.stderr + rest.stdout


def run_console(block, page):
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, expected = re.split(r"(?<!\\)\n", example, maxsplit=1)
        status, output = output_of(command, page)
        assert (status != 0) == ("gudel: error" in expected), output
        if expected:
            assert doctest.OutputChecker().check_output(expected, output, LENIENT), output


def run_doctest(block, names):
    test = doctest.DocTestParser().get_doctest(block, names, "example", None, 0)
    assert not doctest.DocTestRunner(optionflags=LENIENT).run(test, clear_globs=False).failed
    names.update(test.globs)


@pytest.mark.slow
@pytest.mark.parametrize(("page", "blocks"), list(parts_with_examples()))
def test_examples_run(page, blocks, tmp_path, monkeypatch, request):
    if not re.search(r"figures/|savefig", str(blocks)):
        request.getfixturevalue("empty_figures")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("results"))
    names = {}
    for language, file_name, block in blocks:
        for name in () if page in FIRST_PAGES else UCI_SETS:
            if f"{name}.arff" in block and not Path(f"{name}.arff").exists():
                Path(f"{name}.arff").symlink_to(uci(name))
        if file_name:
            Path(file_name).write_text(block, "utf-8")
        elif language == "console":
            run_console(block, page)
        elif language == "pycon":
            run_doctest(block, names)
        elif language == "python":
            python(block)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    text, broken = page.read_text("utf-8"), []
    assert text.startswith("# ")
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(text)):
        target = page.parent / path if path else page
        # A heading that stands twice would take the link to the first, meant or not.
        if not target.exists() or (anchor and anchors_in(target).count(anchor) != 1):
            broken.append(f"{path}#{anchor}")
    assert not broken


def test_the_readme_lists_every_page():
    readme = README.read_text("utf-8")
    assert not [name_of(page) for page in PAGES[1:] if f"({name_of(page)})" not in readme]
