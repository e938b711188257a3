"""The manual's examples, the docstrings and the stubs."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import cellweave


def test_the_manuals_examples_run(project):
    blocks = re.findall(r"```python\n(.*?)```", (project / "docs/python.md").read_text(), re.DOTALL)
    checks = "    assert probability[50, 30] == 1 and len(np.unique(probability)) > 10\n"
    Path("manual.py").write_text("".join(blocks) + checks)
    subprocess.run([sys.executable, "manual.py"], check=True, timeout=300)
    assert all(Path(name).exists() for name in ["fire.weave", "coral.gif", "quilt.png"])


def test_the_docstrings_examples_run():
    failed, tried = doctest.testmod(cellweave)
    assert (failed, tried > 0) == (0, True)


def test_the_stub_agrees_with_the_native_module():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "cellweave._native"], check=True)
