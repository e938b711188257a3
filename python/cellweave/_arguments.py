"""Checks single arguments, so that a wrong one is an `Error` that names it."""

import math
import os
import reprlib
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeGuard

import numpy as np

from ._error import Error, refusal

FilePath = str | os.PathLike[str]

LARGEST = 2**64 - 1


def wrong(name: str, value: object, wanted: str) -> Error:
    return refusal(f"{name} cannot be {reprlib.repr(value)}", f"give {wanted}")


def as_whole(value: Any) -> int | None:
    """Any kind of number that is whole, as `True` and `1e6` are."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, (int, Integral, np.bool_)):
        return int(value)
    if isinstance(value, Real) and float(value).is_integer():
        return int(float(value))
    return None


def whole(name: str, value: object, low: int = 0, high: int = LARGEST) -> int:
    converted = as_whole(value)
    if converted is None or not low <= converted <= high:
        raise wrong(name, value, f"a whole number from {low} to {high}")
    return converted


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, (Real, np.bool_)) and math.isfinite(value) and low <= float(value) <= high:
        return float(value)
    raise wrong(name, value, "a number" if low == -math.inf else f"a number from {low:g} to {high:g}")


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(name, value, "a string")
    return value


def is_path(value: object) -> TypeGuard[FilePath]:
    return isinstance(value, (str, os.PathLike))


def path(name: str, value: object) -> str:
    if not is_path(value):
        raise wrong(name, value, "a path")
    # No shell has done this.
    return os.path.expanduser(value)


def items(name: str, value: object, wanted: str, length: int | None = None) -> list[Any]:
    listed = value.tolist() if isinstance(value, np.ndarray) else value
    if not isinstance(listed, Sequence) or isinstance(listed, str) or length not in (None, len(listed)):
        raise wrong(name, value, wanted)
    return list(listed)


def mapping(name: str, value: object, wanted: str) -> dict[str, Any]:
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise wrong(name, value, wanted)
    return dict(value)
