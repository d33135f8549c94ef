import subprocess
import sys


def test_importing_loads_nothing_heavy():
    code = "import sys, strucpal_lite; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "strucpal_lite.learner" in loaded
    assert not loaded & {"matplotlib", "ipywidgets", "anywidget", "sphinx", "openml", "distributed"}
