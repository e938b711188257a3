import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["HOME", "XDG_CONFIG_HOME"]:
        monkeypatch.setenv(name, str(tmp_path))


@pytest.fixture(scope="session")
def project():
    return PROJECT


@pytest.fixture(scope="session")
def program():
    """Runs the program that was built last, by `cargo test` or `cargo build --release`."""
    built = [path for path in PROJECT.glob("target/*/cellweave") if path.is_file()]
    assert built, "build the program first, with cargo build"
    path = max(built, key=lambda path: path.stat().st_mtime)
    return lambda words: subprocess.run([path, *words.split()], capture_output=True, text=True, check=False)
