//! Whether a rule is worth a look: a soup under it neither dies, nor freezes, nor boils.

use cellweave_diagnostic::Result;
use cellweave_engine::{Edges, Ground, Rule, Size, World, lay_soup};

const WORLD: Size = Size::new(128, 128);
const GENERATIONS: u64 = 400;
/// Cells are compared with what they were this many generations before, so that common oscillators count as frozen.
const LAG: u64 = 12;
/// They are looked at in square patches of this side. Sparse noise stirs as many of those as dense noise does.
const PATCH: usize = 4;
/// The shares of stirring patches between which a rule is lively. Life has about a quarter.
const LEAST_STIRRING: f64 = 0.1;
const MOST_STIRRING: f64 = 0.62;

#[derive(Debug, PartialEq)]
pub enum Activity {
    Dies,
    Freezes,
    Lively,
    Boils,
}

impl Activity {
    pub fn of(rule: &Rule, density: f64) -> Result<Self> {
        let all = WORLD.at(0, 0);
        let mut world = World::empty(rule.clone(), WORLD, Edges::Torus, Ground::default())?;
        lay_soup(&mut world, all, density, 0);
        world.step(GENERATIONS)?;
        let before = world.read(all);
        world.step(LAG)?;
        let after = world.read(all);
        let patches = Size::new(WORLD.width / PATCH, WORLD.height / PATCH).at(0, 0);
        let stirs = |&(column, row): &(i64, i64)| {
            let [left, top] = [column, row].map(|patch| patch as usize * PATCH);
            (top..top + PATCH).any(|y| before.row(y)[left..][..PATCH] != after.row(y)[left..][..PATCH])
        };
        Ok(match patches.cells().filter(stirs).count() as f64 / patches.area() as f64 {
            _ if world.population() == 0 => Self::Dies,
            ..LEAST_STIRRING => Self::Freezes,
            MOST_STIRRING.. => Self::Boils,
            _ => Self::Lively,
        })
    }
}

#[test]
fn well_known_rules_are_judged_as_the_field_knows_them() {
    use cellweave_scene::{LoadedRuleset, Scripts, Source};
    for (name, activity) in [
        ("B3/S23", Activity::Lively),
        ("B3678/S34678", Activity::Lively),
        ("B2/S", Activity::Boils),
        ("B34/S34", Activity::Boils),
        ("B3/S12345", Activity::Freezes),
        ("B8/S8", Activity::Dies),
    ] {
        let ruleset = LoadedRuleset::load(
            &Scripts::in_process(),
            Source::of_rule_string(name),
            Default::default(),
            &Default::default(),
        );
        assert_eq!(Activity::of(&ruleset.unwrap().rule, 0.5).unwrap(), activity, "{name}");
    }
}
