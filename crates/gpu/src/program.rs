//! A rule's shaders, compiled for one world on one adapter.

use crate::adapter::{Gpu, bytes};
use crate::plane::{Layout, Plane};
use crate::refusal;
use crate::wgsl::{self, Reduction, Shader};
use cellweave_diagnostic::Result;
use cellweave_engine::{Role, Rule, Source, Units, World};
use cellweave_ir::formula::Input;
use cellweave_passes::Unit;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};

/// A dispatch is given the keys of its rows' draws, so it has no more rows than this.
const MOST_ROWS_THAT_DRAW: usize = 4096;

pub struct Program {
    pub gpu: Gpu,
    pub rule: Rule,
    pub layout: Layout,
    pub water: u128,
    pub reads_the_generation: bool,
    /// What a generation does: the conditions and the stepped layers in one pass, and then the block rule.
    pub passes: Vec<Kernel>,
    /// For each derived layer.
    pub derived: HashMap<usize, Kernel>,
    reductions: Mutex<HashMap<Reduction, Arc<Kernel>>>,
}

pub struct Kernel {
    pub shader: Shader,
    pub pipeline: wgpu::ComputePipeline,
    pub bindings: wgpu::BindGroupLayout,
    pub tables: wgpu::Buffer,
    /// Of one dispatch.
    pub rows: usize,
}

impl Program {
    pub fn new(gpu: &Gpu, world: &World) -> Result<Self> {
        let rule = world.rule().clone();
        let size = world.rect().ok_or_else(|| refusal("the world is infinite"))?.size();
        if rule.takes_turns() {
            return Err(refusal("its cells take turns"));
        }
        let Units { frame, cells, blocks, layers } = rule.units().ok_or_else(|| refusal("it calls Rust closures"))?;
        let reads_it = |unit: &Unit| unit.formula.inputs().any(|(_, input)| input == Input::Generation);
        let reads_the_generation = cells.iter().chain(&blocks).chain(&layers).any(reads_it);
        let is_plain = rule.max_state() == 1 && !rule.has_layers() && blocks.is_none();
        let circuit = cells.as_ref().filter(|_| is_plain).and_then(|unit| wgsl::circuit_of(unit, rule.reach()));
        let water = world.ground().map.as_ref().map_or(0, |map| map.count_water()) as u128;
        let layout = Layout { frame, size, edges: world.edges(), has_water: water > 0 };
        check_size(gpu, &layout, rule.has_layers())?;

        let workgroup_bytes = gpu.device.limits().max_compute_workgroup_storage_size as usize;
        let is_derived =
            |unit: &&Unit| unit.frame.target.is_some_and(|layer| layout.frame.layers[layer].role == Role::Derived);
        let (derived, stepped): (Vec<_>, Vec<_>) = cells.iter().chain(&layers).partition(is_derived);
        let at_once = match circuit {
            Some(circuit) => Some(wgsl::of_gates(&layout, &circuit, rule.reach())),
            None => (!stepped.is_empty()).then(|| wgsl::of_formulas(&layout, &stepped, workgroup_bytes)).transpose()?,
        };
        let of_blocks = blocks.map(|unit| wgsl::of_blocks(&layout, &unit)).transpose()?;
        let compile = |shader| Kernel::new(gpu, &layout, shader);
        let passes = at_once.into_iter().chain(of_blocks).map(compile).collect::<Result<_>>()?;
        let derived = derived.into_iter().filter_map(|unit| Some((unit.frame.target?, unit)));
        let derived =
            derived.map(|(layer, unit)| Ok((layer, compile(wgsl::of_formulas(&layout, &[unit], workgroup_bytes)?)?)));
        let derived = derived.collect::<Result<_>>()?;
        Ok(Self {
            gpu: gpu.clone(),
            rule,
            layout,
            water,
            reads_the_generation,
            passes,
            derived,
            reductions: Mutex::default(),
        })
    }

    /// It is compiled when it is first asked for.
    pub fn reduction(&self, reduction: Reduction) -> Result<Arc<Kernel>> {
        Ok(match self.reductions.lock().unwrap_or_else(PoisonError::into_inner).entry(reduction) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(room) => {
                room.insert(Kernel::new(&self.gpu, &self.layout, reduction.shader(&self.layout))?.into()).clone()
            }
        })
    }

    /// Those that a step writes.
    pub fn changing_sources(&self) -> Vec<Source> {
        let is_written =
            |source: &Source| self.passes.iter().any(|pass| pass.shader.writes.contains(&Plane::Values(*source)));
        let layers = (0..self.layout.frame.layers.len()).map(Source::Layer);
        layers.chain([Source::Cells]).filter(is_written).collect()
    }
}

fn check_size(gpu: &Gpu, layout: &Layout, has_layers: bool) -> Result<()> {
    let size = layout.size;
    if size.area() > u32::MAX.into() {
        return Err(refusal(format!("a world of {size} cells has more than it can count, which is {}", u32::MAX)));
    }
    // The map's values come after the last layer.
    let layers = (0..layout.frame.layers.len().max(has_layers.into())).map(Plane::layer);
    let largest = layers.chain([Plane::CELLS]).map(|plane| bytes(layout.words(plane))).max().unwrap_or(0);
    check_bytes(gpu, largest, format_args!("a plane of {size} cells"))
}

fn check_bytes(gpu: &Gpu, size: u64, what: std::fmt::Arguments) -> Result<()> {
    let most = gpu.largest_buffer();
    if size > most {
        return Err(refusal(format!("{what} takes {} MB, past this adapter's limit of {} MB", size >> 20, most >> 20)));
    }
    Ok(())
}

impl Kernel {
    fn new(gpu: &Gpu, layout: &Layout, shader: Shader) -> Result<Self> {
        let device = &gpu.device;
        let readable = wgsl::FIRST_PLANE + shader.reads.len();
        let buffers = readable + shader.writes.len();
        if buffers > device.limits().max_storage_buffers_per_shader_stage as usize {
            return Err(refusal("it has more layers than this adapter can use at once"));
        }
        check_bytes(gpu, bytes(shader.tables.len()), format_args!("its table"))?;
        let entry = |binding: usize| wgpu::BindGroupLayoutEntry {
            binding: binding as u32,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: binding < readable },
                has_dynamic_offset: binding == 0,
                min_binding_size: None,
            },
            count: None,
        };
        let entries = &Vec::from_iter((0..buffers).map(entry));
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let groups = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[&bindings], ..Default::default() };
        let source = wgpu::ShaderSource::Wgsl(shader.source[..].into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&device.create_pipeline_layout(&groups)),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            // A tile is filled before it is read.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: shader.writes.contains(&Plane::Answers),
                ..Default::default()
            },
            cache: None,
        });
        let tables = gpu.buffer(shader.tables.len());
        gpu.write(&tables, 0, &shader.tables);

        let affordable = (gpu.work_of_a_submission() / shader.work_of_a_row(layout)) as usize;
        let most = if shader.draws.is_empty() { usize::from(u16::MAX) } else { MOST_ROWS_THAT_DRAW };
        let rows = affordable.clamp(1, most.min(layout.size.height)).next_multiple_of(shader.group.height);
        Ok(Self { shader, pipeline, bindings, tables, rows })
    }
}
