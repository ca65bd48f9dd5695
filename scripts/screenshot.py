"""Make docs/images/explorer.png: the real Explorer, with the package freshly installed.

Usage: xvfb-run -s "-screen 0 1200x800x24" .venv/bin/python scripts/screenshot.py DATA.arff
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import jpype
from jpype import JClass

from weka_gudel.learners.weka.jars import weka_jars, write_package

TARGET = Path(__file__).resolve().parent.parent / "docs" / "images" / "explorer.png"
OPTIONS = ["-scheme", "quadratic", "-weighting", "accuracy", "-W", "weka.classifiers.trees.J48"]
OFFLINE = "-Dweka.packageManager.offline=true"


def start_weka_with_the_package(home: Path) -> None:
    os.environ["WEKA_HOME"] = str(home)
    write_package(home / "gudel.zip")
    class_path = os.pathsep.join(map(str, weka_jars()))
    install = "weka.core.WekaPackageManager", "-offline", "-install-package", home / "gudel.zip"
    subprocess.run(["java", "-cp", class_path, *install], check=True)
    jpype.startJVM(OFFLINE, classpath=[class_path], convertStrings=True)
    JClass("weka.core.WekaPackageManager").loadPackages(False)
    JClass("weka.gui.GenericObjectEditor").registerEditors()


def inside(component: Any, class_name: str) -> Iterator[Any]:
    if isinstance(component, JClass(class_name)):
        yield component
    for child in getattr(component, "getComponents", tuple)():
        yield from inside(child, class_name)


def on_screen(action: Callable[[], object]) -> None:
    JClass("javax.swing.SwingUtilities").invokeAndWait(action)
    time.sleep(2)


def main(data: Path) -> None:
    explorer = JClass("weka.gui.explorer.Explorer")()
    window = JClass("javax.swing.JFrame")("Weka Explorer")
    window.add(explorer)
    window.setSize(1130, 760)
    on_screen(lambda: window.setVisible(True))
    instances = JClass("weka.core.Instances")(JClass("java.io.StringReader")(data.read_text()))
    on_screen(lambda: explorer.getPreprocessPanel().setInstances(instances))

    panel = next(inside(explorer, "weka.gui.explorer.ClassifierPanel"))
    classifier = JClass("weka.classifiers.AbstractClassifier").forName("GudelBagging", OPTIONS)
    on_screen(lambda: explorer.getTabbedPane().setSelectedComponent(panel))
    editor = panel.getClass().getDeclaredField("m_ClassifierEditor")
    editor.setAccessible(True)
    on_screen(lambda: editor.get(panel).setValue(classifier))
    start = next(b for b in inside(panel, "javax.swing.JButton") if b.getText() == "Start")
    on_screen(start.doClick)
    output = next(inside(panel, "javax.swing.JTextArea"))
    while not start.isEnabled():
        time.sleep(1)
    top = output.modelToView2D(output.getText().index("Member  Weight")).getBounds()
    on_screen(lambda: output.getParent().setViewPosition(JClass("java.awt.Point")(0, top.y - 35)))

    TARGET.parent.mkdir(exist_ok=True)
    picture = JClass("java.awt.Robot")().createScreenCapture(window.getBounds())
    JClass("javax.imageio.ImageIO").write(picture, "png", JClass("java.io.File")(str(TARGET)))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as weka_home:
        start_weka_with_the_package(Path(weka_home))
        main(Path(sys.argv[1]))
    os._exit(0)  # Weka's windows would keep Java alive.
