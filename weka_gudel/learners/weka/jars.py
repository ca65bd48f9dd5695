"""Where the jars are."""

from importlib.resources import files
from pathlib import Path

GUDEL_JAR = Path(__file__).with_name("gudel.jar")
# The folder inside it that holds the Weka package's descriptors.
PACKAGE_FILES = "META-INF/weka-package/"


def weka_jars() -> list[Path]:
    """Weka and its libraries, as python-weka-wrapper3 ships them."""
    folder = Path(str(files("weka") / "lib"))
    return sorted(jar for jar in folder.glob("*.jar") if not jar.name.endswith("-src.jar"))
