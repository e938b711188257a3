//! Whether a board's next generation depends on chance.

use crate::geometry::Size;
use crate::progress::Stop;
use crate::world::World;
use cellweave_diagnostic::Result;

/// It steps the cells under a rule that marks each draw, so an answer costs what a generation does.
pub struct DrawDetector(World);

impl DrawDetector {
    /// For the boards that this world goes through.
    pub fn new(world: &World) -> Result<Self> {
        let size = world.rect().map_or(Size::new(1, 1), |rect| rect.size());
        World::empty(world.rule().marking_draws(), size, world.edges(), world.ground().clone()).map(Self)
    }

    /// Whether any cell has a draw to make. If it is stopped first, the answer is yes.
    pub fn finds_a_draw(&self, world: &World, stop: Stop) -> bool {
        let mut marks = self.0.clone();
        marks.copy_cells(world, 0, 0);
        let stepped = marks.step_until(1, &|_| stop(world.generation()));
        stepped.is_err() || marks.generation() == 0 || marks.population() > 0
    }
}
