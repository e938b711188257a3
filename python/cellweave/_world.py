"""A world, and its layers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _arrays, _native, _places, _settings, _study
from ._arguments import FilePath
from ._error import refusal
from ._ruleset import MAX_STATE, Ruleset
from ._study import Stable


@final
class World:
    """Cells that evolve under a ruleset.

    The arguments are the program's flags. What they leave out comes from the file, a `config` and the ruleset, as in
    the program, so the same seed gives the same board. An open rasterio dataset or an xarray may stand for any array,
    and brings its place.

    Args:
        ruleset: A name, a `.rhai` or `.rule` file, a rule string such as "B36/S23", Rhai text, or a `Ruleset`.
        size: The width and the height. Arrays and rasters bring their own.
        edges: "dead", "rim", "torus", "cylinder", "klein", "globe", "mirror" or "infinite".
        seed: The seed of everything random.
        params: Values for the ruleset's params, and for settings such as "organisms.count".
        cells: The first states, in place of the ruleset's own start: an array of shape (height, width), or a file.
        random: Starts from a soup in which each cell is alive with this probability.
        place: A built-in pattern or a file with its top left at a cell, as "glider@10,20"; or a list of such.
        layers: An array or a raster file for each of some layers, by name. NaN and masked values are missing.
        map: An array or a raster file to run on, or "earth".
        crop: The west, south, east and north of the part of the rasters to keep.
        sea_level: The map is water below this value.
        config: A config file. Without it, none is read.
        preset: The name of one of the ruleset's presets, which gives its params values. `params` beats it.
        smooth: Whether pictures show a layer of floats as a smooth field, and not as squares.
        kernel: "gpu" steps it on a GPU. Its floats may then differ by rounding.
        update: "all", "random" or "shuffled", in place of the ruleset's own.
    """

    # A misspelt `world.cels = board` is then an error.
    __slots__ = ("__weakref__", "_run")

    def __init__(
        self,
        ruleset: FilePath | Ruleset | None = None,
        size: Sequence[int] | None = None,
        edges: str | None = None,
        seed: int | None = None,
        params: Mapping[str, float] | None = None,
        *,
        cells: ArrayLike | FilePath | None = None,
        random: float | None = None,
        place: str | Sequence[str] = (),
        layers: Mapping[str, ArrayLike | FilePath] | None = None,
        map: ArrayLike | FilePath | None = None,
        crop: Sequence[float] | None = None,
        sea_level: float | None = None,
        config: FilePath | None = None,
        preset: str | None = None,
        smooth: bool = False,
        kernel: str | None = None,
        update: str | None = None,
    ) -> None:
        file = board = raster = None
        placed = _places.of("cells", cells)
        if _arguments.is_path(cells):
            file = _arguments.path("cells", cells)
        elif placed.transform:
            raster = _arrays.values("cells", placed)
        elif cells is not None:
            board = _arrays.states("cells", placed, MAX_STATE)
        settings = _settings.Settings(
            ruleset=_settings.ruleset(ruleset),
            size=None if size is None else _settings.size(size),
            edges=None if edges is None else _arguments.text("edges", edges),
            seed=None if seed is None else _arguments.whole("seed", seed),
            params={} if params is None else _settings.params(params),
            file=file,
            board=board,
            raster=raster,
            random=None if random is None else _arguments.number("random", random, 0, 1),
            place=_settings.place(place),
            layers={} if layers is None else _settings.layers(layers),
            map=None if map is None else _settings.raster("map", map),
            crop=None if crop is None else _settings.crop(crop),
            sea_level=None if sea_level is None else _arguments.number("sea_level", sea_level),
            config=None if config is None else _arguments.path("config", config),
            preset=None if preset is None else _arguments.text("preset", preset),
            smooth=bool(smooth),
            kernel=None if kernel is None else _arguments.text("kernel", kernel),
            update=None if update is None else _arguments.text("update", update),
        )
        if board and settings.size:
            board.check_size("cells", *settings.size)
        self._run = _native.Run(settings)
        if board:
            self._check_grid("cells", board)

    def step(self, generations: int = 1) -> World:
        """Steps some generations on all cores, and returns this world.

        Other threads run meanwhile. Ctrl+C stops it at a whole generation, from which it can go on.
        """
        self._run.step(_arguments.whole("generations", generations))
        return self

    def record(self, generations: int, *, every: int = 1, until_stable: bool = False) -> list[dict[str, float]]:
        """Steps some generations, and returns the rows that `--stats` would write, which `pandas.DataFrame` takes.

        Args:
            generations: How many to step.
            every: Generations from one row to the next. The first row is of the world as it is now.
            until_stable: Ends sooner if the board dies or repeats.
        """
        generations = _arguments.whole("generations", generations)
        every = _arguments.whole("every", every, 1)
        _study.check_length(generations, every)
        table, _ = self._run.follow(generations, every, bool(until_stable))
        return _study.rows(table["columns"], table["rows"])

    def until_stable(self, limit: int = _study.PATIENCE) -> Stable | None:
        """Steps until the board dies or repeats, and says how; or returns None after `limit` generations."""
        _, cycle = self._run.follow(_arguments.whole("limit", limit), None, True)
        return None if cycle is None else Stable(**cycle)

    @property
    def cells(self) -> NDArray[np.uint8]:
        """The states as they are now, read-only, of shape (height, width). To change them, assign a whole array.

        On the infinite plane it holds the box around the live cells, whose top left is `origin`. There an array of
        that shape takes the box's place, and any other is centred on (0, 0).
        """
        data, shape = self._run.read_cells()
        return _arrays.read_only(np.frombuffer(data, np.uint8)).reshape(shape)

    @cells.setter
    def cells(self, cells: ArrayLike) -> None:
        board = _arrays.states("cells", _places.of("cells", cells), self.max_state)
        self._check_grid("cells", board)
        self._run.write_cells(board)

    @property
    def layers(self) -> Layers:
        """The ruleset's layers by their names, which are read and assigned as `cells` is."""
        return Layers(self)

    @property
    def params(self) -> dict[str, float]:
        """The value of every param, read-only. `set_params` changes them."""
        return _ReadOnlyParams(self._run.params())

    def set_params(self, **values: float) -> None:
        """Changes some params. The cells, the layers and the generation stay."""
        self._run.set_params(_settings.params(values))

    @property
    def measures(self) -> Mapping[str, float]:
        """The present value of each of the ruleset's measures, read-only."""
        return MappingProxyType(dict(self._run.measures()))

    @property
    def seed(self) -> int:
        """What chance depends on. Assigning another gives the same cells another future, if the rule has chance."""
        return self._run.seed()

    @seed.setter
    def seed(self, seed: int) -> None:
        self._run.set_seed(_arguments.whole("seed", seed))

    @property
    def show(self) -> str:
        """The layer that is drawn, and that pictures, rasters, .csv and .npy hold; or "cells"."""
        return self._run.shown()

    @show.setter
    def show(self, name: str) -> None:
        self._run.show(self._run.find_layer(_arguments.text("show", name)))

    @property
    def generation(self) -> int:
        """How many generations have been stepped, those of a saved run included."""
        return self._run.generation()

    @property
    def population(self) -> int:
        """How many cells are not in state 0."""
        return self._run.population()

    @property
    def max_state(self) -> int:
        """The ruleset's highest state."""
        return self._run.max_state()

    @property
    def edges(self) -> str:
        """The name of its edges."""
        return self._run.edges()

    @property
    def kernel(self) -> str:
        """The name of what steps it, such as "gpu"."""
        return self._run.kernel()

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height of `cells`."""
        _, _, width, height = self._run.extent()
        return width, height

    @property
    def origin(self) -> tuple[int, int]:
        """The x and y of `cells[0, 0]`, which differ from 0 only on the infinite plane."""
        x, y, _, _ = self._run.extent()
        return x, y

    @property
    def transform(self) -> tuple[float, ...] | None:
        """Where the world lies, if its rasters say: the six numbers of an affine transform, as rasterio takes them."""
        numbers = self._run.transform()
        return None if numbers is None else tuple(numbers)

    @property
    def crs(self) -> str | None:
        """Its coordinate system, if its rasters name one: as "EPSG:32633", or else as well-known text."""
        return self._run.crs()

    @property
    def water(self) -> NDArray[np.bool_]:
        """Which of `cells` are the map's water, read-only. Without a map, none is."""
        width, height = self.size
        return _arrays.read_only(np.frombuffer(self._run.read_water(), np.bool_)).reshape(height, width)

    def save(
        self,
        path: FilePath,
        *,
        scale: float | None = None,
        frame_size: Sequence[int] | None = None,
        water_as_nodata: bool = False,
    ) -> None:
        """Writes the format that the extension names, atomically. A `.weave` holds the whole run.

        Args:
            path: It ends in .weave, .rle, .mc, .cells, .txt, .csv, .npy, .png, .gif, .tif, .asc or .rule.
            scale: Pixels for each cell of a picture.
            frame_size: A picture's width and height in pixels. The cells lie in its middle.
            water_as_nodata: Writes the map's water as missing values in .npy and .csv, as in .tif and .asc.
        """
        self._run.save(_arguments.path("path", path), _settings.framing(scale, frame_size), bool(water_as_nodata))

    def film(
        self,
        path: FilePath,
        generations: int,
        *,
        stride: int = 1,
        fps: float = 20,
        scale: float | None = None,
        frame_size: Sequence[int] | None = None,
    ) -> None:
        """Steps some generations, and writes them as a film. After Ctrl+C it holds those that were reached.

        Args:
            path: It ends in .gif; or, if ffmpeg is installed, in .mp4 or .webm.
            generations: How many to step.
            stride: Generations from one frame to the next.
            fps: Frames a second.
            scale: Pixels for each cell.
            frame_size: The width and the height in pixels. The cells lie in the middle.
        """
        self._run.film(
            _arguments.path("path", path),
            _arguments.whole("generations", generations),
            _arguments.whole("stride", stride, 1),
            _arguments.number("fps", fps, 0.01, 120),
            _settings.framing(scale, frame_size),
        )

    def link(self, site: str | None = None) -> str:
        """A link to the run as it stands, under the address where the web page is published. `open` takes it too."""
        return self._run.link(None if site is None else _arguments.text("site", site))

    def copy(self) -> World:
        """Another world with the same present and the same future."""
        other = object.__new__(World)
        other._run = self._run.copy()
        return other

    def __copy__(self) -> World:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, object]) -> World:
        return self.copy()

    def __getstate__(self) -> tuple[bytes, str]:
        return self._run.to_weave(), self.show

    def __setstate__(self, state: tuple[bytes, str]) -> None:
        weave, shown = state
        self._run = _native.Run.from_weave(weave)
        self.show = shown

    def __repr__(self) -> str:
        width, height = self.size
        return f"<World of {self._run.title()}: {width} x {height}, {self.edges} edges, generation {self.generation}>"

    def _repr_png_(self) -> bytes:
        return self._run.png()

    def _check_grid(self, name: str, array: _arrays.Array) -> None:
        if self.edges != "infinite":
            array.check_size(name, *self.size)
            array.check_place(name, self.transform)


class _ReadOnlyParams(dict[str, float]):
    """Still a dict, so that it goes into JSON and into pickles."""

    def _refuse(self, *arguments: Any, **keywords: Any) -> Any:
        raise refusal("params is read-only", "change them with world.set_params(name=value)")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type[dict[str, float]], tuple[dict[str, float]]]:
        return dict, (dict(self),)


class Layers(Mapping[str, NDArray[Any]]):
    """A world's layers. Each comes out read-only, of float32 or of int64; to change one, assign a whole array.

    Of a series, that is the present frame alone. To change all of them, give `layers=` to `World` or `open`.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._run = world._run
        self._dtypes = {name: np.float32 if is_real else np.int64 for name, is_real in self._run.layers()}

    def __getitem__(self, name: str) -> NDArray[Any]:
        number = self._run.find_layer(_arguments.text("a layer's name", name))
        if number is None:
            raise refusal("the cells are not a layer", "read them as world.cells")
        width, height = self._world.size
        values = np.frombuffer(self._run.read_layer(number)).astype(self._dtypes[name])
        return _arrays.read_only(values).reshape(height, width)

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        label = f"layers[{name!r}]"
        array = _arrays.values(label, _places.of(label, values))
        self._world._check_grid(label, array)
        self._run.write_layer(_arguments.text("a layer's name", name), array)

    # A mapping's own versions of these two wait for a KeyError.
    def __contains__(self, name: object) -> bool:
        return name in self._dtypes

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def __iter__(self) -> Iterator[str]:
        return iter(self._dtypes)

    def __len__(self) -> int:
        return len(self._dtypes)

    def __repr__(self) -> str:
        return f"<Layers {list(self)}>"


def open(path: FilePath, ruleset: FilePath | Ruleset | None = None, **settings: Any) -> World:
    """Reads a saved run, a pattern, a board or a raster of states, in any format that the program does.

    A ruleset and the other arguments of `World` beat what the file says.
    """
    return World(ruleset, cells=_arguments.path("path", path), **settings)
