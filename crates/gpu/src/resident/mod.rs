//! A world while it is on the GPU.

mod batch;
mod statistics;
mod transfer;
mod uniforms;

use crate::adapter::bytes;
use crate::plane::Plane;
use crate::program::{Kernel, Program};
use crate::wgsl::Reduction;
use batch::{Batch, Dispatch};
use cellweave_diagnostic::Result;
use cellweave_engine::{Figures, Resident, Source, Statistic, Stop, World};
use statistics::Known;
use std::collections::{HashMap, HashSet};
use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// So much stepping is lost with a device: a few seconds, or more where copying the world would be felt.
const LEAST_BETWEEN_COPIES: Duration = Duration::from_secs(5);
const STEPPING_FOR_A_COPY: u32 = 20;

pub struct ResidentWorld {
    program: Arc<Program>,
    /// A plane that a step writes has two buffers. The first holds the present generation.
    planes: HashMap<Plane, Vec<wgpu::Buffer>>,
    bind_groups: HashMap<Vec<wgpu::Buffer>, wgpu::BindGroup>,
    batch: Batch,
    seed: u64,
    generation: u64,
    /// Each measure's value in the generation before.
    remembered: Vec<f64>,
    /// These two are of the present generation.
    derived: HashSet<usize>,
    known: Known,
    time_to_copy: Duration,
    stepped_since_a_copy: Duration,
}

impl ResidentWorld {
    pub fn new(program: Arc<Program>, world: &World) -> Result<Self> {
        let started = Instant::now();
        let Program { gpu, layout, rule, .. } = &*program;
        let changing = program.changing_sources();
        // The map's values come after the last layer.
        let layers = (0..rule.layers().len() + usize::from(rule.reads_the_map())).map(Plane::layer);
        let ground = [(Plane::Zones, rule.max_zone() > 0), (Plane::Land, layout.has_water), (Plane::CELLS, true)];
        let mut planes = HashMap::from([(Plane::Answers, vec![gpu.buffer(Reduction::most_words(layout))])]);
        for plane in layers.chain(ground.into_iter().filter_map(|(plane, is_there)| is_there.then_some(plane))) {
            let sides = 1 + usize::from(matches!(plane, Plane::Values(source) if changing.contains(&source)));
            let buffers = Vec::from_iter((0..sides).map(|_| gpu.buffer(layout.words(plane))));
            if !matches!(plane, Plane::Values(Source::Layer(layer)) if program.derived.contains_key(&layer)) {
                transfer::upload(gpu, layout, world, plane, &buffers[0])?;
            }
            planes.insert(plane, buffers);
        }
        let remembered = world.remembered();
        Ok(Self {
            planes,
            bind_groups: HashMap::new(),
            batch: Batch::new(gpu),
            seed: world.seed(),
            generation: world.generation(),
            remembered: rule.measures().iter().map(|name| remembered.get(name).copied().unwrap_or(0.0)).collect(),
            derived: HashSet::new(),
            known: Known::default(),
            time_to_copy: started.elapsed(),
            stepped_since_a_copy: Duration::ZERO,
            program,
        })
    }

    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.program.gpu.clone().attempt(|| work(self))
    }

    fn step_once(&mut self) -> Result<()> {
        let program = self.program.clone();
        let remember = |measure| {
            if program.rule.remembers(measure) { self.statistic(Statistic::Measure(measure)) } else { Ok(0.0) }
        };
        let remembered = (0..program.rule.measures().len()).map(remember).collect::<Result<_>>()?;
        program.passes.iter().try_for_each(|pass| self.run(pass, &[]))?;
        self.remembered = remembered;
        self.generation += 1;
        self.derived.clear();
        self.known = Known::default();
        Ok(())
    }

    fn derive_for(&mut self, kernel: &Kernel) -> Result<()> {
        let program = self.program.clone();
        for plane in &kernel.shader.reads {
            if let Plane::Values(Source::Layer(layer)) = plane
                && let Some(deriving) = program.derived.get(layer)
                && self.derived.insert(*layer)
            {
                self.run(deriving, &[])?;
            }
        }
        Ok(())
    }

    /// Over the whole world, after all that it reads has been worked out. `arguments` are for a reduction, which has no
    /// uniforms of its own.
    fn run(&mut self, kernel: &Kernel, arguments: &[u32]) -> Result<()> {
        let program = self.program.clone();
        let Kernel { shader, pipeline, rows, .. } = kernel;
        self.derive_for(kernel)?;
        let mut uniforms = arguments.to_vec();
        for wanted in &shader.uniforms {
            uniforms.extend(self.words_of(wanted)?);
        }
        let size = program.layout.size;
        for top in (0..size.height).step_by(*rows) {
            let given = shader.given(&program.layout, top..top + rows, self.seed, self.generation, &uniforms);
            let rows = (size.height - top).min(*rows);
            let dispatch = Dispatch {
                pipeline: pipeline.clone(),
                buffers: self.bind_group(kernel, given.len()),
                groups: [size.width.div_ceil(shader.group.width), rows.div_ceil(shader.group.height)],
                work: rows as u64 * shader.work_of_a_row(&program.layout),
            };
            self.batch.add(dispatch, &given)?;
        }
        for plane in &shader.writes {
            self.planes.entry(*plane).and_modify(|buffers| buffers.reverse());
        }
        Ok(())
    }

    fn bind_group(&mut self, kernel: &Kernel, given_words: usize) -> wgpu::BindGroup {
        let read = kernel.shader.reads.iter().filter_map(|plane| self.planes[plane].first());
        let written = kernel.shader.writes.iter().filter_map(|plane| self.planes[plane].last());
        let buffers = Vec::from_iter([&kernel.tables].into_iter().chain(read).chain(written).cloned());
        let make = |buffers: &Vec<wgpu::Buffer>| {
            let given =
                wgpu::BufferBinding { buffer: &self.batch.given, offset: 0, size: NonZeroU64::new(bytes(given_words)) };
            let resources = [wgpu::BindingResource::Buffer(given)]
                .into_iter()
                .chain(buffers.iter().map(wgpu::Buffer::as_entire_binding));
            let entries = &Vec::from_iter(
                (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
            );
            self.program.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &kernel.bindings,
                entries,
            })
        };
        self.bind_groups.entry(buffers).or_insert_with_key(make).clone()
    }

    /// The words that it leaves.
    fn reduce(&mut self, reduction: Reduction, arguments: &[u32]) -> Result<Vec<u32>> {
        let program = self.program.clone();
        let answers = self.planes[&Plane::Answers][0].clone();
        let kernel = program.reduction(reduction)?;
        // Deriving a layer may use the answers too.
        self.derive_for(&kernel)?;
        program.gpu.submit(|encoder| encoder.clear_buffer(&answers, 0, None));
        self.run(&kernel, arguments)?;
        self.batch.submit()?;
        program.gpu.read(&answers, 0, reduction.words(&program.layout))
    }
}

impl Resident for ResidentWorld {
    fn step(&mut self, generations: u64, stop: Stop) -> Result<u64> {
        let started = Instant::now();
        let before = self.stepped_since_a_copy;
        let first = self.generation;
        self.attempt(|world| {
            while world.generation - first < generations && !world.is_due_for_a_download() && !stop(world.generation) {
                world.step_once()?;
                world.stepped_since_a_copy = before + started.elapsed();
            }
            world.batch.finish()
        })?;
        self.stepped_since_a_copy = before + started.elapsed();
        Ok(self.generation - first)
    }

    fn is_due_for_a_download(&self) -> bool {
        self.stepped_since_a_copy > LEAST_BETWEEN_COPIES.max(STEPPING_FOR_A_COPY * self.time_to_copy)
    }

    fn download(&mut self, world: &mut World) -> Result<()> {
        let Program { gpu, layout, rule, .. } = &*self.program;
        for source in self.program.changing_sources() {
            gpu.attempt(|| transfer::download(gpu, layout, &self.planes[&Plane::Values(source)][0], source, world))?;
        }
        world.remember(&rule.measures().iter().cloned().zip(self.remembered.iter().copied()).collect());
        self.stepped_since_a_copy = Duration::ZERO;
        Ok(())
    }

    fn census(&mut self) -> Result<Vec<u128>> {
        self.attempt(|world| Ok(world.counts()?.to_vec()))
    }

    fn figures(&mut self, layer: usize) -> Result<Figures> {
        self.attempt(|world| world.figures_of(layer))
    }

    fn measure(&mut self, measure: usize) -> Result<f64> {
        self.attempt(|world| world.statistic(Statistic::Measure(measure)))
    }
}
