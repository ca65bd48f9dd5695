"""gudel info"""

import platform
from importlib.metadata import version

from weka_gudel._version import __version__
from weka_gudel.cli.console import show
from weka_gudel.learners.weka import jvm
from weka_gudel.report.text import harmless
from weka_gudel.spec.manifest import FORMAT_VERSION


def info() -> None:
    """Show the versions in use, and which Java runs Weka."""
    found = jvm.versions()
    facts = {
        "weka-gudel": __version__,
        "results format": str(FORMAT_VERSION),
        "Weka": found["weka"],
        "Java": f"{found['java']} ({found['java_origin']})",
        "Java home": found["java_home"],
        "Java heap": f"{jvm.heap_megabytes()} MB",
        "Python": platform.python_version(),
        **{name: version(name) for name in ("python-weka-wrapper3", "JPype1", "NumPy")},
    }
    show("".join(f"{name:<22}{harmless(value)}\n" for name, value in facts.items()))
