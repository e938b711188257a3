//! Takes cells apart into the objects that they are.

use crate::object::Object;
use crate::observer::{MAX_PERIOD, Observer};
use crate::{canonical, grouping, parting};
use cellweave_engine::Sparse;
use std::sync::Arc;

impl Observer {
    /// All these cells as one object, however many parts it has, if they repeat together.
    pub fn whole(&mut self, cells: &Sparse) -> Option<Object> {
        let (shape, _) = self.shape_of(cells);
        let cycle = self.cycle_of(&shape, MAX_PERIOD)?;
        Some(canonical::object_of(self, &cycle))
    }

    /// The objects that these cells are, if nothing new will ever happen to them.
    pub fn objects(&mut self, cells: &Sparse) -> Option<Vec<Object>> {
        self.objects_within(cells, MAX_PERIOD)
    }

    /// The same, if none of them has a period above `longest`.
    pub(crate) fn objects_within(&mut self, cells: &Sparse, longest: usize) -> Option<Vec<Object>> {
        let mut objects = Vec::new();
        for group in grouping::groups(self, cells, longest)? {
            objects.extend_from_slice(&self.objects_of_cycle(&group)?);
        }
        Some(objects)
    }

    fn objects_of_cycle(&mut self, cells: &Sparse) -> Option<Arc<[Object]>> {
        let (shape, _) = self.shape_of(cells);
        if let Some(known) = self.objects.get(&shape) {
            return Some(known.clone());
        }
        let cycle = self.cycle_of(&shape, MAX_PERIOD)?;
        let parts = parting::parts(self, &cycle);
        let mut objects = Vec::new();
        if parts.len() == 1 {
            objects.push(canonical::object_of(self, &cycle));
        } else {
            for part in &parts {
                objects.extend_from_slice(&self.objects_of_cycle(part)?);
            }
        }
        let objects: Arc<[Object]> = objects.into();
        self.objects.insert(shape, objects.clone());
        Some(objects)
    }
}
