"""What a world is built from, as the native part reads it."""

import os
from dataclasses import dataclass

from . import _arguments, _arrays, _places
from ._arrays import Array
from ._error import refusal
from ._ruleset import Ruleset

MAX_SIDE = 2**32 - 1


@dataclass(frozen=True)
class Script:
    """Rhai text, with the attributes by which the native part reads a `Ruleset`."""

    _script: str
    _name: str = "script"


@dataclass(frozen=True, kw_only=True)
class Settings:
    ruleset: str | Ruleset | Script | None
    size: tuple[int, int] | None
    edges: str | None
    seed: int | None
    params: dict[str, float]
    file: str | None
    board: Array | None
    raster: Array | None
    random: float | None
    place: list[str]
    layers: dict[str, str | Array]
    map: str | Array | None
    crop: list[float] | None
    sea_level: float | None
    config: str | None
    preset: str | None
    smooth: bool
    kernel: str | None
    update: str | None


def ruleset(given: object) -> str | Ruleset | Script | None:
    if given is None or isinstance(given, Ruleset):
        return given
    # Every script has a map, and no name or rule string has more than one line.
    if isinstance(given, str) and ("#{" in given or "\n" in given.strip()):
        return Script(given)
    if not _arguments.is_path(given):
        raise _arguments.wrong(
            "ruleset", given, "a name, a path, a rule string, Rhai text, or cellweave.Ruleset([function])"
        )
    text = _arguments.path("ruleset", given)
    if os.path.splitext(text)[1].lower() not in ("", ".rhai", ".rule", ".zip") and os.path.isfile(text):
        raise refusal(f"{text} is not a ruleset's file, which ends in .rhai or .rule", "read it with cellweave.open")
    return text


def size(given: object, name: str = "size") -> tuple[int, int]:
    width, height = _arguments.items(name, given, "(width, height)", length=2)
    return _arguments.whole("the width", width, 1, MAX_SIDE), _arguments.whole("the height", height, 1, MAX_SIDE)


def params(given: object) -> dict[str, float]:
    values = _arguments.mapping("params", given, "a dict of names and numbers")
    return {name: _arguments.number(f"param `{name}`", value) for name, value in values.items()}


def place(given: object) -> list[str]:
    texts = [given] if isinstance(given, str) else _arguments.items("place", given, '"glider@10,20", or a list of such')
    return [_arguments.text("place", text) for text in texts]


def raster(name: str, given: object) -> str | Array:
    if _arguments.is_path(given):
        return _arguments.path(name, given)
    return _arrays.values(name, _places.of(name, given))


def layers(given: object) -> dict[str, str | Array]:
    sources = _arguments.mapping("layers", given, "a dict of names and arrays or paths")
    return {name: _layer(f"layers[{name!r}]", source) for name, source in sources.items()}


def _layer(name: str, given: object) -> str | Array:
    """It may be a series, which only the ruleset can say."""
    if _arguments.is_path(given):
        return _arguments.path(name, given)
    return _arrays.frames(name, _places.of(name, given, all_bands=True))


def crop(given: object) -> list[float]:
    sides = _arguments.items("crop", given, "(west, south, east, north)", length=4)
    return [_arguments.number("a side of the crop", side) for side in sides]


Framing = tuple[float | None, tuple[int, int] | None]


def framing(scale: object, frame_size: object) -> Framing:
    checked_scale = None if scale is None else _arguments.number("scale", scale, 1e-17, 512)
    return checked_scale, None if frame_size is None else size(frame_size, "frame_size")
