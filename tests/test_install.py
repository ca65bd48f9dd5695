"""The package as a user gets it: installed outside the checkout, with no Java on the PATH."""

import json
import sys
import sysconfig

import pytest

from tests.helpers import ROOT, execute, lacking, program

pytestmark = pytest.mark.slow

PIP = sys.executable, "-m", "pip", "--quiet"
# The dependencies come from the test environment, so that the test needs no network.
OFFLINE = "--no-deps", "--no-build-isolation", "--no-index"


def from_wheel(folder):
    built = execute(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, ROOT)
    assert built.returncode == 0, built.stderr
    return next(folder.glob("*.whl"))


def from_git(folder):
    program("git")
    if not (ROOT / ".git").exists():
        lacking("needs a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_it_runs_once_installed(source, plants, tmp_path):
    target = tmp_path / "site"
    installed = execute(*PIP, "install", *OFFLINE, "--target", target, source(tmp_path))
    assert installed.returncode == 0, installed.stderr
    # -S skips the path file through which the test environment sees the checkout.
    env = {"PATH": "", "JAVA_HOME": "", "PYTHONPATH": f"{target}:{sysconfig.get_path('purelib')}"}
    command = sys.executable, "-S", target / "bin/gudel", "run", plants, "--format", "json"
    done = execute(*command, env=env, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert len(json.loads(done.stdout)) == 24
