//! Says what a pattern is, in the field's words.

use crate::scene::Scene;
use crate::stable::{Stable, Watch};
use cellweave_census::{Fate, Kind, Object, Observer};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Rect, Rule, Sparse, Stop};
use cellweave_formats::rule_string::Totalistic;
use std::cmp::Reverse;

/// The most live cells that are taken apart into objects.
const MAX_CELLS: usize = 1 << 15;
/// How long a world that cannot be taken apart is watched for a repeat, and for how many cells' generations.
const MAX_GENERATIONS: u64 = 20_000;
const MAX_WORK: u128 = 1 << 31;

#[derive(Default)]
pub struct Identity {
    pub words: String,
    /// If all of it repeats as one.
    pub whole: Option<Object>,
    /// The objects that it is or becomes, the commonest first.
    pub parts: Vec<Counted>,
}

#[derive(Clone)]
pub struct Counted {
    pub object: Object,
    pub count: u64,
}

/// What the field calls an object of this rule, if it has a name for it.
pub fn object_name(object: &Object, rule: &Rule) -> Option<&'static str> {
    object.name_in_life().filter(|_| Totalistic::of(rule).is_some_and(|rule| rule.to_string() == "B3/S23"))
}

/// As in "glider: c/4 diagonal spaceship, period 4 (xq4_153)".
pub fn object_in_words(object: &Object, rule: &Rule) -> String {
    let name = object_name(object, rule).map(|name| format!("{name}: ")).unwrap_or_default();
    let code = object.apgcode.as_deref().map(|code| format!(" ({})", cellweave_diagnostic::clip(code)));
    format!("{name}{}{}", object.in_words(), code.unwrap_or_default())
}

impl Identity {
    fn of_words(words: impl Into<String>) -> Self {
        Self { words: words.into(), ..Self::default() }
    }

    /// Of the selected cells by themselves, or of all.
    pub fn of(scene: &Scene, selection: Option<Rect>, stop: Stop) -> Result<Self> {
        // Cells at a border may owe their future to it.
        let reach = scene.world.rule().reach() as i64;
        let is_clear_of_the_border = match scene.world.rect().zip(scene.world.bounds()) {
            Some((world, live)) => world.encloses(live.grown(reach + 1)) && scene.map.is_none(),
            None => true,
        };
        match lifted(scene, selection).filter(|_| selection.is_some() || is_clear_of_the_border) {
            Some((mut observer, cells)) => Self::on_the_plane(&mut observer, &cells, scene, stop),
            None => Self::in_its_world(scene, selection, stop),
        }
    }

    /// Of a scene that is known to repeat.
    pub fn of_stable(scene: &Scene, stable: Stable) -> Self {
        let rule = scene.world.rule();
        let whole = lifted(scene, None).and_then(|(mut observer, cells)| observer.whole(&cells));
        match whole.filter(|object| stable.period.is_multiple_of(object.period)) {
            Some(object) => Self { words: object_in_words(&object, rule), whole: Some(object), parts: Vec::new() },
            None => Self::of_words(Kind::in_words(stable.period, stable.displacement, rule.lattice())),
        }
    }

    fn on_the_plane(observer: &mut Observer, cells: &Sparse, scene: &Scene, stop: Stop) -> Result<Self> {
        if cells.population() == 0 {
            return Ok(Self::of_words("there are no live cells"));
        }
        let rule = scene.world.rule();
        let setting = if scene.world.rect().is_some() { "on the infinite plane: " } else { "" };
        if let Some(objects) = observer.objects(cells) {
            let whole = observer.whole(cells);
            let words = match (&whole, objects.len()) {
                (Some(whole), 1) => object_in_words(whole, rule),
                (Some(whole), count) => format!("{}, made of {count} objects", object_in_words(whole, rule)),
                (None, count) => format!("{setting}{count} objects that never meet"),
            };
            return Ok(Self { words, whole, parts: counted(objects) });
        }
        let (words, objects) = match observer.settle(observer.world_of(cells), stop)? {
            Fate::Settles { objects, within } => {
                let lifespan = observer.lifespan(cells, &objects, within)?;
                let words = match &objects[..] {
                    [] => format!("dies out after {lifespan} generations"),
                    [one] => format!("after {lifespan} generations it becomes: {}", object_in_words(one, rule)),
                    many => format!("settles after {lifespan} generations into {} objects", many.len()),
                };
                (words, objects)
            }
            Fate::GrowsSteadily => ("grows steadily, as a gun or a puffer does".into(), Vec::new()),
            Fate::Explodes => ("grows by thousands of cells without settling".into(), Vec::new()),
            Fate::StillActive { after } => (format!("has not settled after {after} generations"), Vec::new()),
        };
        Ok(Self { words: format!("{setting}{words}"), whole: None, parts: counted(objects) })
    }

    fn in_its_world(scene: &Scene, selection: Option<Rect>, stop: Stop) -> Result<Self> {
        if scene.has_organisms() {
            return Ok(Self::of_words("a world with organisms never repeats"));
        }
        let mut scene = scene.clone();
        if let Some(rect) = selection {
            let selected = scene.live_cells(rect)?;
            scene.world.clear();
            scene.world.write_sparse(&selected);
        }
        let cells = scene.world.rect().map_or(scene.world.population(), Rect::area);
        let generations = MAX_GENERATIONS.min((MAX_WORK / cells.max(1)) as u64);
        let first = scene.world.generation();
        let mut watch = Watch::default();
        for _ in 0..=generations {
            if let Some(stable) = watch.see(&scene, stop)? {
                let identity = Self::of_stable(&scene, stable);
                let words = match stable.since - first {
                    0 if stable.died => "there are no live cells".into(),
                    0 => identity.words,
                    age if stable.died => format!("dies out after {age} generations"),
                    age => format!("after {age} generations it becomes: {}", identity.words),
                };
                return Ok(Self { words, ..identity });
            }
            scene.step(1, stop)?;
            if stop(scene.world.generation()) {
                return Err(Error::cancelled());
            }
        }
        Ok(Self::of_words(format!("does not repeat within {generations} generations")))
    }
}

/// Some of a scene's cells by themselves, run on until the rule has come round, if it allows that and they are few.
fn lifted(scene: &Scene, selection: Option<Rect>) -> Option<(Observer, Sparse)> {
    let world = &scene.world;
    let observer = Observer::new(world.rule()).ok()?;
    Observer::check_for_draws(world).ok()?;
    let cells = world.live_cells(selection.unwrap_or(Rect::PLANE), MAX_CELLS)?;
    let mut alone = observer.world_of(&cells);
    let phase = world.generation() % observer.clock();
    alone.resume(0, phase);
    let until_it_comes_round = phase.next_multiple_of(observer.clock()) - phase;
    alone.step(until_it_comes_round).ok()?;
    let (shape, _) = observer.shape_of(&alone.live_cells(Rect::PLANE, MAX_CELLS)?);
    Some((observer, shape))
}

fn counted(mut objects: Vec<Object>) -> Vec<Counted> {
    objects.sort_by(|one, other| one.cells.cmp(&other.cells));
    let of_equals = |equals: &[Object]| Counted { object: equals[0].clone(), count: equals.len() as u64 };
    let mut counted: Vec<Counted> = objects.chunk_by(Object::eq).map(of_equals).collect();
    counted.sort_by_key(|counted| Reverse(counted.count));
    counted
}
