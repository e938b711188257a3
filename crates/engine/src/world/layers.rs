//! Looking at a world's layers and measures, and changing them.

use super::{Space, World};
use crate::front::cell::Account;
use crate::ground::{Field, Figures, Ground};
use crate::snapshot::Snapshot;
use crate::world::bounded::lay_over;
use crate::world::run::Run;
use cellweave_ir::layer::Role;
use cellweave_space::geometry::Point;
use std::collections::BTreeMap;
use std::sync::Arc;

impl World {
    /// A layer's values, by its number among the rule's.
    pub fn field(&self, layer: usize) -> &Arc<Field> {
        match self.bounded() {
            Some(bounded) if self.rule.layers()[layer].role != Role::Derived => &bounded.layers.stored()[layer],
            _ => &self.snapshot().expect("a world with layers is bounded").planes.fields[layer],
        }
    }

    pub fn figures(&self, layer: usize) -> Figures {
        self.ask_device(|resident| resident.figures(layer)).unwrap_or_else(|| self.field(layer).figures())
    }

    /// One of no generations, for looking at the present one.
    pub(super) fn standstill(&self) -> Run<'_> {
        let Self { rule, kernel, seed, generation, .. } = self;
        Run { rule, kernel, seed: *seed, generation: *generation, end: *generation, stop: &|_| false }
    }

    pub(super) fn snapshot(&self) -> Option<&Arc<Snapshot>> {
        self.bounded().map(|bounded| bounded.snapshot(&self.standstill()))
    }

    /// A measure's value, by its number among the rule's.
    pub fn measure(&self, measure: usize) -> f64 {
        let from_here = || self.snapshot().expect("a world with measures is bounded").measure(measure);
        self.ask_device(|resident| resident.measure(measure)).unwrap_or_else(from_here)
    }

    /// The value in the generation before of each measure that looks at that, by name.
    pub fn remembered(&self) -> BTreeMap<String, f64> {
        let values = self.bounded().into_iter().flat_map(|bounded| bounded.layers.remembered.iter().copied());
        let all = self.rule.measures().iter().cloned().zip(values).enumerate();
        all.filter(|&(measure, _)| self.rule.remembers(measure)).map(|(_, named)| named).collect()
    }

    /// Sets those of them that its rule has.
    pub fn remember(&mut self, values: &BTreeMap<String, f64>) {
        let remembered = self.rule.measures().iter().map(|name| values.get(name).copied().unwrap_or(0.0)).collect();
        if let Space::Bounded(bounded) = self.space_mut() {
            bounded.layers.remembered = remembered;
            bounded.layers.forget_snapshot();
        }
    }

    /// The ground on which another world would begin with this one's layers.
    pub fn ground_with_layers(&self) -> Ground {
        let stored = self.bounded().map_or(&[][..], |bounded| bounded.layers.stored());
        let kept = stored
            .iter()
            .zip(self.rule.layers())
            .map(|(field, info)| (info.role != Role::Derived).then(|| field.clone()));
        Ground { fields: kept.collect(), ..self.ground().clone() }
    }

    /// It is `None` for a derived layer, which cannot be written.
    fn field_to_write(&mut self, layer: usize) -> Option<&mut Arc<Field>> {
        let is_derived = self.rule.layers()[layer].role == Role::Derived;
        match self.space_mut() {
            Space::Bounded(bounded) if !is_derived => Some(bounded.layers.writable(layer)),
            _ => None,
        }
    }

    /// Sets those values that lie in the world, clamped to the layer's range.
    pub fn write_values(&mut self, layer: usize, x: i64, y: i64, values: &[f64]) {
        if let Some(field) = self.field_to_write(layer) {
            Arc::make_mut(field).write_row(x, y, values);
        }
    }

    /// The same for all of a field, moved by an offset.
    pub fn lay_field(&mut self, layer: usize, values: Arc<Field>, offset: Point) {
        if let Some(field) = self.field_to_write(layer) {
            lay_over(field, values, offset);
        }
    }

    /// The same for each layer of another world whose name one here has. Measures likewise keep what they remember.
    pub fn copy_layers(&mut self, from: &Self, offset: Point) {
        self.remember(&from.remembered());
        for (info, field) in from.rule.layers().iter().zip(from.ground_with_layers().fields) {
            if let (Ok(Some(layer)), Some(field)) = (self.rule.layer_named(&info.name), field)
                && !self.rule.layers()[layer].has_other_frames_due(info.series)
            {
                self.lay_field(layer, field, offset);
            }
        }
    }

    /// The value that a layer's functions give for a cell: its next, or in a derived layer its present one.
    pub fn next_value(&self, layer: usize, x: i64, y: i64) -> f64 {
        self.rule
            .layer_form(layer)
            .map_or_else(|| self.field(layer).get(x, y), |form| self.reference().result(form, (x, y)))
    }

    /// What each of those functions reads there, and makes of it.
    pub fn layer_accounts(&self, layer: usize, x: i64, y: i64) -> Vec<Account> {
        self.rule.layer_form(layer).map_or(Vec::new(), |form| self.reference().accounts(form, (x, y)))
    }
}
