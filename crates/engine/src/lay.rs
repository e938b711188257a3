//! Lays zones and first cells over a whole world.

use crate::chance::{Random, Stream, soup_row};
use crate::compile::QUICK_FORMULA;
use crate::edges::Edges;
use crate::formula::{Builder, Formula};
use crate::frame::Frame;
use crate::geometry::{Rect, Size};
use crate::grid::Grid;
use crate::ground::{Ground, Map};
use crate::progress::Progress;
use crate::rule::Rule;
use crate::ruleset::{Definition, Function, Part, SiteRule};
use crate::site::{Question, Site, SiteContext};
use crate::world::World;
use cellweave_diagnostic::{Error, Result, Setting};
use rayon::prelude::*;

use std::sync::Arc;

/// Cells that are laid before they are handed over, so that no second copy of a large world is ever held.
const BAND_CELLS: usize = 1 << 22;
/// Below this many cells, threads cost more than they bring: each has to load a script for itself.
const PARALLEL_CELLS: usize = 4096;
/// Cells between two reports of progress.
const PIECE: usize = 256;
/// Sites at which a formula is held to its script.
const COMPARISONS: u64 = 64;
/// Zones take a byte a cell, as the cells of a world with many states do, and have the same limit.
const MAX_ZONED_CELLS: u128 = 9 << 28;

/// Takes the rows that have been laid, a band at a time, from the top down.
pub type TakeRows<'a> = &'a mut dyn FnMut(Grid);

/// The ground for a world. `lay_zones` is called with what to lay, and hands over what the zone rule gives.
pub fn lay_ground(
    rule: &Rule,
    size: Size,
    edges: Edges,
    map: Option<Arc<Map>>,
    lay_zones: Option<impl FnOnce(SiteContext, TakeRows) -> Result<()>>,
) -> Result<Ground> {
    World::check(rule, size, edges, map.is_some())?;
    let Some(lay_zones) = lay_zones.filter(|_| edges != Edges::Infinite) else {
        return Ok(Ground { zones: None, map });
    };
    if size.area() > MAX_ZONED_CELLS {
        return Err(Error::limit(format!(
            "a world with zones cannot be {size} cells: the limit is about 49000 x 49000"
        ))
        .adjust(Setting::Shape, "choose a smaller world"));
    }
    let mut cells = Vec::with_capacity(size.area() as usize);
    lay_zones(SiteContext { size, seed: 0, map: map.clone() }, &mut |band| cells.extend(band.cells))?;
    Ok(Ground { zones: Some(Arc::new(Grid { width: size.width, height: size.height, cells })), map })
}

/// Fills a world's [home](World::home). `lay_cells` is called with what to lay, and hands over what the start rule gives.
pub fn lay_start(
    world: &mut World,
    size: Size,
    lay_cells: impl FnOnce(SiteContext, TakeRows) -> Result<()>,
) -> Result<()> {
    let context = SiteContext { size, seed: world.seed(), map: world.ground().map.clone() };
    let Rect { x, mut y, .. } = world.home(size);
    lay_cells(context, &mut |band| {
        world.write(x, y, &band);
        y += band.height as i64;
    })
}

/// Fills a rectangle with a soup: each cell is non-zero with probability `density`, evenly among the states.
pub fn lay_soup(world: &mut World, rect: Rect, density: f64, seed: u64) {
    let mut row = vec![0; rect.width as usize];
    for y in 0..rect.height {
        soup_row(seed, y, density, world.rule().max_state(), &mut row);
        world.write_row(rect.x, rect.y + y, &row);
    }
}

/// Calls a start rule or a zone rule for each cell. Where the ruleset has none, nothing is handed over.
pub fn lay(
    definition: &Definition,
    which: SiteRule,
    context: &SiteContext,
    progress: &Progress,
    take: TakeRows,
) -> Result<()> {
    let Some(function) = definition.site_rule(which) else { return Ok(()) };
    let mut laying = Laying { definition, which, function, formula: None, context, progress };
    laying.formula = laying.trusted_formula()?;
    let Size { width, height } = context.size;
    progress.expect(context.size.area() as u64);
    let band_rows = (BAND_CELLS / width).max(rayon::current_num_threads());
    for top in (0..height).step_by(band_rows) {
        let mut band = Grid::new(width, band_rows.min(height - top));
        let fault_in = |(y, row): (usize, &mut [u8])| laying.row(top + y, row).err();
        let fault = if band.cells.len() < PARALLEL_CELLS {
            band.cells.chunks_mut(width).enumerate().find_map(fault_in)
        } else {
            band.cells.par_chunks_mut(width).enumerate().find_map_first(fault_in)
        };
        if let Some(fault) = fault {
            return Err(fault);
        }
        take(band);
    }
    Ok(())
}

struct Laying<'a> {
    definition: &'a Definition,
    which: SiteRule,
    function: &'a Function<Site>,
    /// A script's function as a formula, which is many times quicker to call.
    formula: Option<Formula>,
    context: &'a SiteContext,
    progress: &'a Progress,
}

impl Laying<'_> {
    /// The function's formula, if it has one that gives what the function gives at some sites all over the world.
    fn trusted_formula(&self) -> Result<Option<Formula>> {
        let Some(translator) = &self.definition.translator else { return Ok(None) };
        let Size { width, height } = self.context.size;
        let builder = Builder::new(Frame::new(self.definition)?.into());
        let formula = translator(Part::Site(self.which, self.context.size), builder).formula.ok();
        let agrees = |formula: &Formula, number: u64| {
            let mut random = Random::new(0, Stream::Start, number, 0);
            let (x, y) = (random.index(width), random.index(height));
            let [mut ours, mut theirs] = [self.context.site(), self.context.site()];
            ours.move_to(x, y);
            theirs.move_to(x, y);
            let ran = formula.run_on_site(&mut ours);
            ran.hazard.is_some() || ((self.function)(&mut theirs) == Ok(ran.results[0]) && ours.random == theirs.random)
        };
        let is_quick = |formula: &Formula| formula.ops.len() <= QUICK_FORMULA && !formula.prints();
        Ok(formula.filter(is_quick).filter(|formula| (0..COMPARISONS).all(|number| agrees(formula, number))))
    }

    /// Leaves to the function itself the sites where its formula meets a hazard.
    fn result(&self, site: &mut Site) -> Result<i64> {
        if let Some(formula) = &self.formula {
            let random = site.random.clone();
            let ran = formula.run_on_site(site);
            if ran.hazard.is_none() {
                return Ok(ran.results[0]);
            }
            site.random = random;
            site.asked.clear();
            site.fault = None;
        }
        (self.function)(site)
    }
    fn row(&self, y: usize, row: &mut [u8]) -> Result<()> {
        let name = if self.which == SiteRule::Start { "start_rule" } else { "zone_rule" };
        let mut site = self.context.site();
        let mut replay = Replay::default();
        for (left, piece) in (0..).step_by(PIECE).zip(row.chunks_mut(PIECE)) {
            for (x, cell) in (left..).zip(piece.iter_mut()) {
                site.move_to(x, y);
                *cell = match replay.follow(&site) {
                    Some(value) => value,
                    None => self
                        .call(&mut site, &mut replay)
                        .map_err(|error| error.during(format!("{name} fails at x = {x}, y = {y}")))?,
                };
            }
            self.progress.advance(piece.len() as u64)?;
        }
        Ok(())
    }

    fn call(&self, site: &mut Site, replay: &mut Replay) -> Result<u8> {
        site.asked.clear();
        site.asked_x.set(false);
        let result = self.result(site);
        if let Some(fault) = site.fault.take() {
            return Err(fault);
        }
        let value = self.checked(result?, site)?;
        if !site.asked_x.get() && site.asked.len() <= Replay::MAX_DEPTH {
            replay.learn(&site.asked, value);
        }
        Ok(value)
    }

    fn checked(&self, value: i64, site: &Site) -> Result<u8> {
        let Definition { max_state, max_zone, .. } = *self.definition;
        let has_drawn = || site.asked.iter().any(|(question, _)| !matches!(question, Question::Map(_)));
        match self.which {
            SiteRule::Start => Ok(value.clamp(0, max_state.into()) as u8),
            SiteRule::Zone if has_drawn() => {
                Err(Error::new("zones cannot be random").cure("use chance() and random() in start_rule or a condition"))
            }
            SiteRule::Zone if (0..=max_zone.into()).contains(&value) => Ok(value as u8),
            SiteRule::Zone => Err(Error::new(format!("it gives zone {value}, but max_zone is {max_zone}"))
                .cure("return a zone from 0 to max_zone, or raise max_zone")),
        }
    }
}

/// What a function did along a row in the calls where it did not look at x, as a tree of its questions. A soup, or
/// zones from a map, are then laid by asking those again, many times faster than by calling a script, and with the
/// same result.
#[derive(Default)]
enum Replay {
    #[default]
    Unknown,
    Result(u8),
    /// With what follows each answer that has been seen, in the order of the answers.
    Ask(Question, Vec<(i64, Replay)>),
}

impl Replay {
    const MAX_DEPTH: usize = 8;
    const MAX_ANSWERS: usize = 256;

    fn follow(&self, site: &Site) -> Option<u8> {
        let mut node = self;
        let mut random = site.random.clone();
        loop {
            match node {
                Self::Unknown => return None,
                Self::Result(value) => return Some(*value),
                Self::Ask(question, branches) => {
                    let answer = question.answer(site, &mut random);
                    let at = branches.binary_search_by_key(&answer, |(known, _)| *known).ok()?;
                    node = &branches[at].1;
                }
            }
        }
    }

    fn learn(&mut self, asked: &[(Question, i64)], value: u8) {
        let Some((&(question, answer), rest)) = asked.split_first() else {
            *self = Self::Result(value);
            return;
        };
        if let Self::Unknown = self {
            *self = Self::Ask(question, Vec::new());
        }
        if let Self::Ask(_, branches) = self
            && branches.len() < Self::MAX_ANSWERS
        {
            let at = branches.binary_search_by_key(&answer, |(known, _)| *known).unwrap_or_else(|at| {
                branches.insert(at, (answer, Self::Unknown));
                at
            });
            branches[at].1.learn(rest, value);
        }
    }
}
