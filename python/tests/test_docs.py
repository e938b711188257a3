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


def test_the_readmes_examples_run(project):
    blocks = re.findall(r"```python\n(.*?)```", (project / "python/README.md").read_text(), re.DOTALL)
    subprocess.run([sys.executable, "-c", "".join(blocks)], check=True, timeout=300)
    assert all(Path(name).exists() for name in ["life.png", "fire.gif", "fire.weave"])


def test_the_study_runs_and_the_wind_takes_the_fire_east(project):
    [study] = re.findall(r"```python\n(.*?)```", (project / "docs/models.md").read_text(), re.DOTALL)
    checks = "column = ignition.argmax() % ignition.shape[1]\nassert chance[:, column:].sum() > 3 * chance[:, :column].sum()\n"
    Path("study.py").write_text(study + checks)
    subprocess.run([sys.executable, "study.py"], check=True, timeout=300)
    assert Path("study.png").exists()


def test_the_docstrings_examples_run():
    failed, tried = doctest.testmod(cellweave)
    assert (failed, tried > 0) == (0, True)


def test_the_stub_agrees_with_the_native_module():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "cellweave._native"], check=True)
