//! A picture of cells, whose states are known only once its rule is.

use cellweave_engine::Grid;

#[derive(Debug)]
pub struct Picture {
    /// From 0 to 255, to be spread over a rule's states.
    pub(crate) levels: Grid,
    /// It is ink on a transparent ground, and only that ground has the level 0.
    pub is_on_clear: bool,
}

impl Picture {
    pub fn states(&self, max_state: u8) -> Grid {
        let state = |&level: &u8| {
            let nearest = ((u32::from(level) * u32::from(max_state) + 127) / 255) as u8;
            nearest.max((self.is_on_clear && level > 0).into())
        };
        Grid { cells: self.levels.cells.iter().map(state).collect(), ..self.levels }
    }
}
