"""Multi-state cellular automata, stepped at compiled speed, with boards as numpy arrays.

>>> import cellweave
>>> world = cellweave.World("life", size=(8, 8), edges="torus", place="glider@1,1")
>>> world.step(32).population
5
"""

from . import _native, _sandbox
from ._error import Error
from ._probe import at, chance, count
from ._probe import random as random
from ._ruleset import Ruleset
from ._study import Stable
from ._world import Layers, World
from ._world import open as open

# Without `open` and `random`, so that `import *` leaves Python's own in place.
__all__ = ["Error", "Layers", "Ruleset", "Stable", "World", "at", "chance", "count"]
__version__ = _native.VERSION

_sandbox.allow()

# Tracebacks and pickles then use the names that are documented.
for _public in (Error, Layers, Ruleset, Stable, World):
    _public.__module__ = __name__
