//! One object by itself on the infinite plane, to be shown and passed on.

use crate::{golly, header};
use cellweave_census::Object;
use cellweave_diagnostic::Result;
use cellweave_engine::Rect;
use cellweave_formats::{Comment, rle};
use cellweave_picture::{Animation, Tiling, View, draw};
use cellweave_scene::{Colouring, Provenance, Scene, object_in_words};
use std::io::Write;

/// Cells around it in a picture.
const MARGIN: i64 = 3;
/// About how many pixels the longer side of its GIF has.
const GIF_SIDE: i64 = 360;
/// A GIF takes about this many seconds for a period, within these limits on its frames a second.
const GIF_SECONDS: f64 = 1.5;
const GIF_RATES: [f64; 2] = [5.0, 50.0];
/// A forum's post holds about this many bytes.
const MAX_POST: usize = 60_000;

pub struct ObjectExport<'a> {
    pub object: &'a Object,
    /// At generation 0.
    pub scene: Scene,
}

impl<'a> ObjectExport<'a> {
    /// Under the ruleset of another scene, and in its colours.
    pub fn new(object: &'a Object, like: &Scene) -> Result<Self> {
        let mut scene = Scene::empty_plane(like.ruleset.clone(), like.size, like.look.style.clone())?;
        scene.world.write_sparse(&object.cells);
        let words = Comment::new(object_in_words(object, &scene.ruleset.rule));
        let moves = object.displacement != (0, 0);
        scene.provenance.comments = [words].into_iter().chain(moves.then(Provenance::comment_to_follow)).collect();
        Ok(Self { object, scene })
    }

    /// From the origin on, so that under a block rule it keeps its place among the blocks.
    pub fn rect(&self) -> Rect {
        let bounds = self.object.cells.bounds().unwrap_or_default();
        Rect::new(0, 0, bounds.right(), bounds.bottom())
    }

    pub fn rle(&self) -> String {
        rle::sparse_to_text(&self.object.cells, self.rect(), &header::of_selection(&self.scene, self.rect()))
    }

    /// The same with a `@RULE` after it, where Golly needs one and there is room for it.
    pub fn rle_for_a_forum(&self) -> String {
        let scene = &self.scene;
        let rle = self.rle();
        let rule_file =
            golly::known_name(scene).is_none().then(|| golly::rule_file_text(scene, &golly::rule_name(scene)));
        match rule_file {
            Some(Ok(rule_file)) if rle.len() + rule_file.len() <= MAX_POST => format!("{rle}\n{rule_file}"),
            _ => rle,
        }
    }

    /// It has a frame for each generation of one period. The view goes along with a ship, so that it loops.
    pub fn write_gif(&self, out: impl Write) -> Result<()> {
        let frame = self.frame()?.grown(MARGIN);
        let scale = (GIF_SIDE / frame.width.max(frame.height)).clamp(1, 32) as f64;
        let first_view = View::of(frame, scale, Tiling::of(&self.scene.world));
        let (dx, dy) = self.object.displacement;
        let [(from_x, from_y), (to_x, to_y)] =
            [(0, 0), (dx, dy)].map(|(x, y)| first_view.place_of(x, y).unwrap_or_default());
        let period = self.object.period as f64;
        let [slowest, fastest] = GIF_RATES;
        let mut animation = Animation::new(out, &first_view, (period / GIF_SECONDS).clamp(slowest, fastest))?;
        let mut scene = self.scene.clone();
        for generation in 0..self.object.period {
            let share = generation as f64 / period;
            let mut view = first_view;
            view.pan((share * (from_x - to_x)).round(), (share * (from_y - to_y)).round());
            animation.add(draw(&scene.subject(Colouring::default()), &view))?;
            scene.world.step(1)?;
        }
        animation.finish().map(drop)
    }

    /// The box that holds all its phases, for one who goes along with it.
    fn frame(&self) -> Result<Rect> {
        let Object { period, displacement: (dx, dy), .. } = *self.object;
        let mut world = self.scene.world.clone();
        let mut frame = self.rect();
        for generation in 1..period {
            world.step(1)?;
            let travelled = |distance: i64| (distance as f64 * generation as f64 / period as f64).round() as i64;
            frame = world.bounds().map_or(frame, |live| frame.union(live.moved(-travelled(dx), -travelled(dy))));
        }
        Ok(frame)
    }
}
