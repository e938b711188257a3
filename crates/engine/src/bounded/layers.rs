//! A bounded world's layers, and the generation that steps them beside the cells.
//!
//! Each layer that changes is worked out into a field of its own. Derived layers come first, a pass each. The others share
//! a pass, and they and the cells all read the same old fields, which give way only when every pass has got to its end.

use super::schedule::Stepper;
use super::{Bounded, Shape, Spare};
use crate::geometry::Point;
use crate::ground::Ground;
use crate::kernel::Band;
use crate::layer::{Field, Range, Role};
use crate::layout::Layout;
use crate::rule::Rule;
use crate::run::Run;
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

/// Rows that a kernel is given at once, unless they take so long that a step could not be stopped.
const BATCH_ROWS: usize = 32;
const BATCH_WORK: usize = 1 << 26;
/// Bytes that a batch should write, so that what one layer has read is still in cache for the next.
const BATCH_BYTES: usize = 64 << 10;
/// Below this many additions of bytes in a pass, threads cost more than they bring.
const PARALLEL_WORK: usize = 1 << 20;

/// By the layers' numbers. Copies of a world share them until they are written.
type Fields = Vec<Arc<Field>>;

#[derive(Clone)]
pub(crate) struct Layers {
    /// With an empty field in the place of each derived layer, and with the map's last if the rule reads that.
    stored: Fields,
    /// The same with the derived layers, once those have been asked for in this generation.
    complete: OnceLock<Fields>,
    /// Fields of earlier generations, whose memory can be used again.
    spares: Spare<Vec<Option<Field>>>,
    /// One has been written since the last step, so no row may be skipped.
    pub(super) is_edited: bool,
}

impl Layers {
    /// Takes their first values out of the ground.
    pub fn new(rule: &Rule, shape: &Shape, ground: &mut Ground) -> Self {
        let mut first_values = std::mem::take(&mut ground.fields).into_iter();
        let mut stored = Fields::new();
        for info in rule.layers() {
            let first = first_values.next().flatten();
            let mut field = Arc::new(if info.role == Role::Derived {
                Field::blank(info.range, Default::default())
            } else {
                shape.field(info.range)
            });
            if let Some(first) = first.filter(|_| info.role != Role::Derived) {
                lay_over(&mut field, first, (0, 0));
            }
            stored.push(field);
        }
        if rule.needs_map_layer(ground.map.is_some()) {
            let mut field = shape.field(Range::ANY);
            for (y, row) in (0..).zip(ground.map.iter().flat_map(|map| map.values.chunks(map.size.width))) {
                field.write_row(0, y, row);
            }
            stored.push(Arc::new(field));
        }
        Self { stored, complete: OnceLock::new(), spares: Spare::default(), is_edited: false }
    }

    pub fn stored(&self) -> &[Arc<Field>] {
        &self.stored
    }

    /// Something that derived layers may follow from has changed.
    pub fn forget_derived(&mut self) {
        self.complete.take();
    }

    /// One that is not derived.
    pub fn writable(&mut self, layer: usize) -> &mut Arc<Field> {
        self.is_edited = true;
        self.forget_derived();
        &mut self.stored[layer]
    }

    pub(super) fn have_halos(&self, shape: &Shape) -> bool {
        self.stored.iter().all(|field| is_ready(field, shape))
    }

    pub(super) fn fill_halos(&mut self, shape: &Shape) {
        for field in self.stored.iter_mut().filter(|field| !is_ready(field, shape)) {
            Arc::make_mut(field).fill_halo(shape.edges);
        }
    }
}

/// A batch of one layer's rows.
struct Piece<'a> {
    layer: usize,
    seed: u64,
    rows: std::ops::Range<usize>,
    dst: &'a mut [u64],
}

fn is_ready(field: &Field, shape: &Shape) -> bool {
    field.size().area() == 0 || field.has_halo_for(shape.edges)
}

/// Gives a field another's values, moved by an offset. Where that leaves nothing of its own, the two are shared.
pub(crate) fn lay_over(field: &mut Arc<Field>, other: Arc<Field>, offset: Point) {
    if offset == (0, 0) && field.is_like(&other) {
        *field = other;
    } else {
        Arc::make_mut(field).copy_from(&other, offset);
    }
}

impl Shape {
    fn field(&self, range: Range) -> Field {
        Field::with_margin(range, self.rect().size(), self.layout.radius)
    }
}

impl Bounded {
    /// All the layers in the run's generation, which is the world's own.
    pub fn fields(&self, run: &Run) -> &[Arc<Field>] {
        if run.rule.layer_forms.derived.is_empty() {
            return &self.layers.stored;
        }
        if let Some(fields) = self.layers.complete.get() {
            return fields;
        }
        // Not inside `get_or_init`: a thread that waits for others there could be handed work that asks again.
        let all = &run.rule.layer_forms.derived;
        let fields = if self.halo_is_stale || !self.layers.have_halos(&self.shape) {
            let mut copy = self.clone();
            copy.fill_halos();
            copy.derive(all, run, &mut [])
        } else {
            self.derive(all, run, &mut [])
        };
        self.layers.complete.get_or_init(|| fields.expect("it is not stopped"))
    }

    pub(super) fn step_with_layers(&mut self, run: &mut Run) {
        let mut spares = self.layers.spares.0.take().unwrap_or_default();
        spares.resize_with(self.layers.stored.len(), || None);
        let derived = run.rule.derived_for_a_step();
        while run.left() > 0 && self.one_with_layers(&derived, run, &mut spares).is_some() {
            run.generation += 1;
        }
        self.layers.spares.0 = Some(spares);
    }

    /// It is `None` where it was stopped, and has changed nothing.
    fn one_with_layers(&mut self, derived: &[usize], run: &Run, spares: &mut [Option<Field>]) -> Option<()> {
        let old = self.layers.complete.take().or_else(|| self.derive(derived, run, spares))?;
        let mut new = self.layers.stored.clone();
        let stepped = Vec::from_iter(run.rule.stepped_layers());
        for (&layer, field) in stepped.iter().zip(self.pass(&stepped, &old, run, spares)?) {
            new[layer] = field;
        }
        if run.rule.moves_cells() {
            let next = self.spare.0.get_or_insert_with(|| self.shape.empty_rows());
            let stepper = Stepper::new(self.shape, run, &self.terrain, &old);
            stepper.one(&mut self.now, next, run).then_some(())?;
        } else if run.is_stopped() {
            return None;
        }
        self.layers.stored = new;
        for (spare, field) in spares.iter_mut().zip(old) {
            *spare = Arc::into_inner(field);
        }
        Some(())
    }

    fn derive(&self, layers: &[usize], run: &Run, spares: &mut [Option<Field>]) -> Option<Fields> {
        let mut fields = self.layers.stored.clone();
        for &layer in layers {
            fields[layer] = self.pass(&[layer], &fields, run, spares)?.pop()?;
        }
        Some(fields)
    }

    /// What some layers' functions give for each cell. They take each batch of rows by turns.
    fn pass(&self, layers: &[usize], fields: &[Arc<Field>], run: &Run, spares: &mut [Option<Field>]) -> Option<Fields> {
        let layout @ Layout { width, radius, stride, .. } = &self.shape.layout;
        let take_field = |&layer: &usize| {
            let spare = spares.get_mut(layer).and_then(Option::take);
            spare.unwrap_or_else(|| self.shape.field(run.rule.frame().range(layer)))
        };
        let mut written: Vec<Field> = layers.iter().map(take_field).collect();
        let row_bytes = written.iter().map(|field| field.encoding.bytes() * width).sum::<usize>().max(1);
        let row_work = layers.iter().map(|&layer| run.kernel.additions_for_layer(layer) * width).sum::<usize>().max(1);
        let in_cache = (BATCH_BYTES / row_bytes).max(8 * radius);
        let batch = (BATCH_WORK / row_work).min(in_cache).clamp(1, BATCH_ROWS);

        let mut pieces = Vec::new();
        for (&layer, field) in layers.iter().zip(&mut written) {
            let seed = run.rule.layer_form(layer)?.frame().seed(run.seed);
            let (words, row_words) = field.rows_to_write();
            let batches = (0..).step_by(batch).zip(words.chunks_mut(batch * row_words));
            pieces.extend(batches.map(|(y, dst)| Piece { layer, seed, rows: y..y + dst.len() / row_words, dst }));
        }
        pieces.sort_by_key(|piece| piece.rows.start);
        let step = |&mut Piece { layer, seed, ref rows, ref mut dst }: &mut Piece| {
            let src = &self.now.words[rows.start * stride..(rows.end + 2 * radius) * stride];
            let (y, generation, zones) = (rows.start as i64, run.generation, &self.terrain.zones);
            let band = Band { layout, src, dst, x: 0, y, generation, seed, zones, fields, is_watched: false };
            (!run.is_stopped()).then(|| run.kernel.step_layer(layer, band))
        };
        if row_work * self.shape.height < PARALLEL_WORK || rayon::current_num_threads() == 1 {
            pieces.iter_mut().try_for_each(step)?;
        } else {
            pieces.par_iter_mut().try_for_each(step)?;
        }
        written.iter_mut().for_each(|field| field.fill_halo(self.shape.edges));
        Some(written.into_iter().map(Arc::new).collect())
    }

    /// The plain stepper's own derived layers, and then its stepped ones.
    pub(super) fn layers_plainly(&self, run: &Run) -> Option<[Fields; 2]> {
        let plainly = |layer: usize, fields: &Fields| {
            let form = run.rule.layer_form(layer)?;
            let plain = self.plain(run, fields.clone());
            let mut field = self.shape.field(form.frame().range(layer));
            for y in 0..plain.rect.height {
                if run.is_stopped() {
                    return None;
                }
                field.write_row(0, y, &Vec::from_iter((0..plain.rect.width).map(|x| plain.result(form, (x, y)))));
            }
            Some(Arc::new(field))
        };
        let mut old = self.layers.stored.clone();
        for &layer in &run.rule.layer_forms.derived {
            old[layer] = plainly(layer, &old)?;
        }
        let mut new = self.layers.stored.clone();
        for layer in run.rule.stepped_layers() {
            new[layer] = plainly(layer, &old)?;
        }
        Some([old, new])
    }

    pub(super) fn replace_layers(&mut self, stored: Fields) {
        self.layers.forget_derived();
        self.layers.stored = stored;
    }
}
