"""Scripts are read in another process, under caps on time and memory, so that none can take this one with it."""

import sys

from . import _native

# It loads the native module alone, since the package would bring numpy, which takes several times as long.
_CHILD = """
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec
loader = ExtensionFileLoader("_native", sys.argv[1])
native = loader.create_module(ModuleSpec("_native", loader, origin=sys.argv[1]))
loader.exec_module(native)
native.serve_or_launch_with("", [])
"""


def allow() -> None:
    """Says how such a process is started."""
    _native.serve_or_launch_with(sys.executable, ["-I", "-S", "-c", _CHILD, _native.__file__])
