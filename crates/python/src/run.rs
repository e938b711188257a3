//! The scene behind a `World`.

use crate::errors::exception;
use crate::film::Shot;
use crate::record::{Cycle, Table};
use crate::settings::{Array, FramingArguments, Settings, environment};
use crate::work::{refuse_a_signal_handler, work};
use cellweave_diagnostic::{Note, Result};
use cellweave_engine::{CELLS, LayerInfo, Param, ParamValues, Progress, Rect, memory};
use cellweave_exchange::{FilmOptions, OpenedFile, Output, board_rect, whole_board, write_weave};
use cellweave_formats::raster::Georeference;
use cellweave_picture::{Framing, Medium, write_png};
use cellweave_recipe::{
    Config, Flags, InputFiles, Library, Revision, Sharing, Workspace, replace_cells, replace_layer,
};
use cellweave_scene::{Colouring, Course, Scene};
use cellweave_storage::Storage;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyByteArray;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

/// A picture for a notebook is at most this many pixels on a side.
const NOTEBOOK_SIDE: f64 = 1024.0;

#[pyclass(frozen, module = "cellweave._native")]
pub struct Run {
    /// Python's threads take turns with it.
    scene: Mutex<Scene>,
    input_files: Arc<InputFiles>,
}

impl Run {
    /// For what takes no time.
    fn with<T>(&self, py: Python, task: impl FnOnce(&mut Scene) -> T) -> PyResult<T> {
        refuse_a_signal_handler()?;
        let mut scene = self.scene.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        Ok(task(&mut scene))
    }

    /// For whatever looks at the cells, which may take long or use several threads.
    fn work<T: Send>(
        &self,
        py: Python,
        task: impl FnOnce(&mut Scene, &Progress, &mut Vec<Note>) -> Result<T> + Send,
    ) -> PyResult<T> {
        work(py, |progress, notes| {
            let mut scene = self.scene.lock().unwrap_or_else(PoisonError::into_inner);
            task(&mut scene, progress, notes)
        })
    }
}

/// For a run that has all its settings with it, on whichever machine.
fn without_a_config() -> Workspace {
    let config = Config::default();
    Workspace { library: Library::new(environment(), &config, &Flags::default()), config }
}

fn check_room_for_a_copy(scene: &Scene) -> Result<()> {
    memory::check(scene.bytes() as u128, "a copy of the world")
}

/// Unlike `PyByteArray::new`, it raises `MemoryError`.
fn byte_array<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyByteArray>> {
    PyByteArray::new_with(py, bytes.len(), |room| {
        room.copy_from_slice(bytes);
        Ok(())
    })
}

#[pymethods]
impl Run {
    #[new]
    fn new(py: Python, settings: Settings) -> PyResult<Self> {
        let (scene, input_files) = work(py, |progress, notes| settings.build(progress, notes))?;
        Ok(Self { scene: scene.into(), input_files: input_files.into() })
    }

    #[staticmethod]
    fn from_weave(py: Python, weave: &[u8]) -> PyResult<Self> {
        let scene = work(py, |progress, notes| {
            let file = OpenedFile::parse("the pickled world".into(), weave.to_vec(), notes)?;
            let workspace = without_a_config();
            let description = workspace.describe_with(&Flags::default(), Some(file.into()), notes)?;
            workspace.build(&description, progress, notes)
        })?;
        Ok(Self { scene: scene.into(), input_files: InputFiles::of_config(&without_a_config()).into() })
    }

    fn to_weave(&self, py: Python) -> PyResult<Vec<u8>> {
        self.work(py, |scene, _, _| {
            check_room_for_a_copy(scene)?;
            let mut weave = Vec::new();
            write_weave(&mut weave, scene)?;
            Ok(weave)
        })
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        self.work(py, |scene, _, _| {
            check_room_for_a_copy(scene)?;
            Ok(Self { scene: scene.clone().into(), input_files: self.input_files.clone() })
        })
    }

    fn step(&self, py: Python, generations: u64) -> PyResult<()> {
        self.work(py, |scene, progress, _| {
            scene.world.expect(generations);
            scene.step(generations, &|_| progress.check().is_err())
        })
    }

    /// Gives a row of `--stats` for the start and after each stride, and how the board has settled.
    fn follow(
        &self,
        py: Python,
        generations: u64,
        stride: Option<u64>,
        until_stable: bool,
    ) -> PyResult<(Table, Option<Cycle>)> {
        self.work(py, |scene, progress, _| {
            scene.world.generation_after(generations)?;
            let mut table = Table::default();
            let course = Course { generations, stride: stride.unwrap_or(u64::MAX), until_stable };
            let stop = &|_| progress.check().is_err();
            let stable = course.follow(scene, stop, Scene::step, |scene| table.add(scene))?;
            Ok((table, stable.map(|stable| Cycle::of(scene, stable))))
        })
    }

    fn set_params(&self, py: Python, values: ParamValues) -> PyResult<()> {
        self.work(py, |scene, progress, notes| {
            for (name, &value) in &values {
                let checked = Param::find(&scene.ruleset.params, name).and_then(|param| param.check(value));
                checked.map_err(|error| error.in_file(scene.ruleset.source.label()))?;
            }
            let mut revision = Revision::of(scene);
            revision.params.extend(values);
            let revised = revision.prepare(&without_a_config().library, progress, notes)?;
            let mut moved = scene.moved_to(revised.setup, notes)?;
            if let Some(device) = scene.world.device() {
                moved.use_device(device.clone())?;
            }
            *scene = moved;
            Ok(())
        })
    }

    /// With their height and width.
    fn read_cells<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyByteArray>, [usize; 2])> {
        let board = self.work(py, |scene, _, _| whole_board(scene))?;
        Ok((byte_array(py, &board.cells)?, [board.height, board.width]))
    }

    fn write_cells(&self, py: Python, board: Array) -> PyResult<()> {
        self.work(py, |scene, _, notes| {
            check_room_for_a_copy(scene)?;
            replace_cells(scene, &board.states()?, notes)
        })
    }

    fn read_layer<'py>(&self, py: Python<'py>, number: usize) -> PyResult<Bound<'py, PyByteArray>> {
        let values = self.work(py, |scene, _, _| {
            memory::check(scene.size.area() * size_of::<f64>() as u128, "a copy of the layer")?;
            Ok(scene.world.field(number).read(scene.home()).cells)
        })?;
        byte_array(py, bytemuck::cast_slice(&values))
    }

    fn write_layer(&self, py: Python, name: &str, values: Array) -> PyResult<()> {
        self.work(py, |scene, _, notes| replace_layer(scene, name, &values.raster()?, notes))
    }

    fn save(&self, py: Python, path: PathBuf, framing: FramingArguments, water_as_nodata: bool) -> PyResult<()> {
        let framing = framing.into();
        self.work(py, |scene, _, notes| {
            self.input_files.check_world_output(&path)?;
            let output = Output { water_as_nodata, ..Output::create(&Storage::disk(), &path)? };
            if water_as_nodata && scene.map.is_none() {
                notes.push(Note::new("water_as_nodata has no effect, since there is no map"));
            }
            output.format.check(scene, framing).map_err(|error| error.in_file(path.display()))?;
            output.write_whole(scene, framing, notes)
        })
    }

    fn film(
        &self,
        py: Python,
        path: PathBuf,
        generations: u64,
        stride: u64,
        fps: f64,
        framing: FramingArguments,
    ) -> PyResult<()> {
        let options = FilmOptions { framing: framing.into(), fps, stride };
        self.work(py, |scene, progress, notes| {
            self.input_files.check_world_output(&path)?;
            Shot { path, generations, options }.take(scene, progress, notes)
        })
    }

    fn link(&self, py: Python, site: Option<&str>) -> PyResult<String> {
        self.work(py, |scene, progress, _| Ok(Sharing { scene }.link(&without_a_config(), progress)?.address(site)))
    }

    fn png(&self, py: Python) -> PyResult<Vec<u8>> {
        self.work(py, |scene, _, _| {
            let extent = scene.extent();
            let halvings = (extent.width.max(extent.height) as f64 / NOTEBOOK_SIDE).log2().ceil();
            let scale = (halvings > 0.0).then(|| 0.5f64.powf(halvings));
            let mut png = Vec::new();
            write_png(
                &mut png,
                &scene.subject(Colouring::default()),
                &scene.view_of(extent, Framing::at_scale(scale), Medium::Still),
            )?;
            Ok(png)
        })
    }

    /// Its x, y, width and height.
    fn extent(&self, py: Python) -> PyResult<(i64, i64, i64, i64)> {
        let Rect { x, y, width, height } = self.work(py, |scene, _, _| Ok(scene.extent()))?;
        Ok((x, y, width, height))
    }

    /// In rasterio's order.
    fn transform(&self, py: Python) -> PyResult<Option<[f64; 6]>> {
        let affine = |place: &Georeference| [place.cell_width, 0.0, place.west, 0.0, -place.cell_height, place.north];
        self.with(py, |scene| scene.place().and_then(|place| place.if_placed(scene.size)).map(affine))
    }

    fn crs(&self, py: Python) -> PyResult<Option<String>> {
        self.work(py, |scene, _, notes| {
            let system = scene.place().and_then(Georeference::system);
            if system.is_none() && scene.place().is_some_and(Georeference::has_a_system) {
                let cause = "its coordinate system has neither an EPSG code nor a text";
                notes.push(Note::new(format!(
                    "{cause}; save a .tif, which has it, or give the raster as a rasterio dataset"
                )));
            }
            Ok(system)
        })
    }

    /// A byte for each cell, which is 1 on water.
    fn read_water<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let water = self.work(py, |scene, _, _| {
            let rect = board_rect(scene)?;
            memory::check(rect.area(), "a copy of the water")?;
            Ok(Vec::from_iter(rect.cells().map(|(x, y)| u8::from(scene.world.ground().is_water(x, y)))))
        })?;
        byte_array(py, &water)
    }

    fn population(&self, py: Python) -> PyResult<u128> {
        self.work(py, |scene, _, _| Ok(scene.world.population()))
    }

    fn generation(&self, py: Python) -> PyResult<u64> {
        self.with(py, |scene| scene.world.generation())
    }

    fn seed(&self, py: Python) -> PyResult<u64> {
        self.with(py, |scene| scene.world.seed())
    }

    fn set_seed(&self, py: Python, seed: u64) -> PyResult<()> {
        self.work(py, |scene, _, notes| {
            if seed != scene.world.seed() && !scene.has_chance() {
                let cause = "the rule has no chance, so another seed changes nothing";
                notes.push(Note::new(format!("{cause}; for another random start, make a World with that seed")));
            }
            scene.world.resume(seed, scene.world.generation());
            Ok(())
        })
    }

    fn edges(&self, py: Python) -> PyResult<&'static str> {
        self.with(py, |scene| scene.world.edges().name())
    }

    fn kernel(&self, py: Python) -> PyResult<&'static str> {
        self.with(py, |scene| scene.world.kernel().as_str())
    }

    fn title(&self, py: Python) -> PyResult<String> {
        self.with(py, |scene| scene.ruleset.title())
    }

    fn max_state(&self, py: Python) -> PyResult<u8> {
        self.with(py, |scene| scene.ruleset.rule.max_state())
    }

    fn params(&self, py: Python) -> PyResult<ParamValues> {
        self.with(py, |scene| scene.ruleset.values())
    }

    /// Each one's name, and whether it holds real numbers.
    fn layers(&self, py: Python) -> PyResult<Vec<(String, bool)>> {
        let describe = |info: &LayerInfo| (info.name.clone(), info.range.is_float());
        self.with(py, |scene| scene.ruleset.rule.layers().iter().map(describe).collect())
    }

    fn measures(&self, py: Python) -> PyResult<Vec<(String, f64)>> {
        self.work(py, |scene, _, _| {
            let names = scene.world.rule().measures().iter().enumerate();
            Ok(names.map(|(measure, name)| (name.clone(), scene.world.measure(measure))).collect())
        })
    }

    /// The number of the layer of this name, or `None` for the cells.
    fn find_layer(&self, py: Python, name: &str) -> PyResult<Option<usize>> {
        self.with(py, |scene| scene.ruleset.rule.layer_named(name))?.map_err(exception)
    }

    fn shown(&self, py: Python) -> PyResult<String> {
        self.with(py, |scene| scene.shown_layer().map_or(CELLS, |info| &info.name).into())
    }

    fn show(&self, py: Python, layer: Option<usize>) -> PyResult<()> {
        self.with(py, |scene| scene.show(layer))
    }
}
