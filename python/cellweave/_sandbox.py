"""Scripts are read in another process, under caps on time and memory, so that none can take this one with it."""

import os
import sys
import warnings
from pathlib import Path

from . import _native

# It loads the native module alone, since the package would bring numpy, which takes several times as long. The current
# folder is taken off its path by hand, since `-I` would also hide PYTHONHOME, without which some Pythons cannot start.
_CHILD = """
import sys
sys.path = [folder for folder in sys.path if folder]
from importlib.machinery import ExtensionFileLoader, ModuleSpec
loader = ExtensionFileLoader("_native", sys.argv[1])
native = loader.create_module(ModuleSpec("_native", loader, origin=sys.argv[1]))
loader.exec_module(native)
native.serve_or_launch_with("", [])
"""


def _interpreter() -> Path | None:
    """Inside a program such as QGIS, `sys.executable` is that program, so the installation's own comes first."""
    name = "python.exe" if os.name == "nt" else f"bin/python{sys.version_info.major}.{sys.version_info.minor}"
    candidates = [Path(sys.base_exec_prefix, name), Path(sys.executable or "")]
    return next((path for path in candidates if path.name.lower().startswith("python") and path.is_file()), None)


def allow() -> None:
    """Says how such a process is started."""
    interpreter = _interpreter()
    if interpreter is None:
        message = "there is no Python to start, so cellweave reads scripts with no cap on their time or memory"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
        return
    _native.serve_or_launch_with(str(interpreter), ["-S", "-c", _CHILD, _native.__file__])
