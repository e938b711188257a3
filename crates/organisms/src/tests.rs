use crate::*;
use cellweave_engine::{
    Definition, Edges, Ground, Join, Map, Neighbourhood, Progress, Rule, Ruleset, Size, World, compile,
};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Goes straight on as far as it can, at first along one line.
struct Onward(usize);

impl Policy for Onward {
    fn choose(&self, senses: &Senses, _: &mut Memory) -> Move {
        Move { line: senses.heading.unwrap_or(self.0), steps: 99 }
    }
}

fn rule(ruleset: Ruleset) -> Rule {
    compile(&Definition::of(ruleset), &Progress::default()).unwrap().0
}

fn still(shape: Neighbourhood, side: usize, edges: Edges) -> World {
    let rule = rule(Ruleset::new().neighbourhood(shape).condition(|_, s| s));
    World::empty(rule, Size::new(side, side), edges, Ground::default()).unwrap()
}

fn alone(
    world: &World,
    policy: impl Policy + 'static,
    anchor: (i64, i64),
    levels: (u8, u8),
    shape: &[(i32, i32)],
) -> Colony {
    let mut colony =
        Colony::found(Settings { count: 0, ..Settings::default() }, NamedPolicy::of(policy), world).unwrap();
    let genome = Genome {
        material: levels.0,
        r#abstract: levels.1,
        shape: shape.into(),
        behaviour: [0.0; 8],
        learning_rate: 0.0,
    };
    assert!(colony.add(world, anchor, genome));
    colony
}

fn body(colony: &Colony, world: &World) -> BTreeSet<(i64, i64)> {
    colony.organisms()[0].cells(world).collect()
}

#[test]
fn each_level_has_its_speed_and_sight() {
    for level in 1..=10 {
        let mut world = still(Neighbourhood::VonNeumann, 60, Edges::Dead);
        let mut colony = alone(&world, Onward(0), (25, 30), (level, level), &[(0, 0), (1, 0)]);
        let seen = colony.in_sight_from(&world, 25, 30);
        let sight = [1, 3, 5, 7, 9, 11, 13, 15, 17, 19][usize::from(level) - 1];
        assert_eq!(seen.iter().map(|cell| cell.0).max(), Some(26 + sight), "counted from the outermost cell");
        assert_eq!(seen.len() as i64, 6 * sight, "one line east and west, two north and south");
        colony.turn(&mut world);
        assert_eq!(colony.organisms()[0].anchor, (25 + i64::from(level) - 1, 30));
    }
}

#[test]
fn a_body_crosses_every_seam_in_one_piece() {
    let ell = [(0, 0), (1, 0), (0, 1), (0, 2)];
    for (edges, line, after) in [
        (Edges::Torus, 3, [(4, 7), (5, 7), (4, 8), (4, 9)]),
        (Edges::Cylinder, 2, [(7, 4), (8, 4), (7, 5), (7, 6)]),
        (Edges::Cylinder, 3, [(4, 0), (5, 0), (4, 1), (4, 2)]),
        (Edges::Dead, 0, [(10, 4), (11, 4), (10, 5), (10, 6)]),
        (Edges::Rim, 2, [(1, 4), (2, 4), (1, 5), (1, 6)]),
        (Edges::Klein, 3, [(7, 7), (6, 7), (7, 8), (7, 9)]),
        (Edges::Globe, 3, [(10, 4), (11, 4), (10, 3), (10, 2)]),
        (Edges::Golly(Join::Sphere), 3, [(4, 4), (4, 5), (3, 4), (2, 4)]),
    ] {
        let mut world = still(Neighbourhood::Moore, 12, edges);
        let mut colony = alone(&world, Onward(line), (4, 4), (10, 1), &ell);
        colony.turn(&mut world);
        assert_eq!(body(&colony, &world), after.into(), "{edges:?}");
    }
}

#[test]
fn a_seam_that_would_split_a_body_blocks_it() {
    let mut world = still(Neighbourhood::Hex, 12, Edges::Globe);
    let mut colony = alone(&world, Onward(3), (4, 4), (10, 1), &[(0, 0), (1, 1)]);
    colony.turn(&mut world);
    assert_eq!(body(&colony, &world), [(4, 0), (5, 1)].into());
}

#[test]
fn going_on_under_another_policy_is_noted() {
    let world = still(Neighbourhood::Moore, 12, Edges::Dead);
    let record = alone(&world, Onward(0), (4, 4), (1, 1), &[(0, 0)]).record().clone();
    let notes = |policy: NamedPolicy| {
        let mut notes = Vec::new();
        Colony::restore(record.clone(), policy, &world, (0, 0), &mut notes).unwrap();
        notes.iter().map(|note| note.render(|_| None)).collect::<String>()
    };
    assert_eq!(notes(NamedPolicy::of(Onward(1))), "");
    assert!(notes(NamedPolicy::default()).contains("Onward`, and go on under `built-in`"));
}

#[test]
fn the_starved_become_live_cells() {
    let mut world = still(Neighbourhood::Moore, 12, Edges::Dead);
    let mut colony = alone(&world, Onward(0), (4, 4), (1, 1), &[(0, 0), (1, 0)]);
    (0..200).for_each(|_| colony.turn(&mut world));
    assert_eq!((colony.summary().count, world.get(4, 4), world.get(5, 4)), (0, 1, 1));
}

#[test]
fn the_books_balance_and_bodies_stay_whole_on_any_number_of_threads() {
    for (shape, edges) in [
        (Neighbourhood::Hex, Edges::Globe),
        (Neighbourhood::Moore, Edges::Klein),
        (Neighbourhood::Moore, Edges::Mirror),
        (Neighbourhood::VonNeumann, Edges::Rim),
    ] {
        let meadow = Ruleset::new().neighbourhood(shape).condition_with(|cell| cell.s() == 1 || cell.chance(0.05));
        let rule = rule(meadow);
        let size = Size::new(60, 60);
        let values = (0..60 * 60).map(|i| f64::from(i % 60 * (i / 60) % 17)).collect();
        let map = Some(Arc::new(Map { size, values, sea_level: Some(1.0) }));
        let history = |threads| {
            let mut world =
                World::empty(rule.clone(), size, edges, Ground { zones: None, map: map.clone(), ..Ground::default() })
                    .unwrap();
            let settings = Settings { count: 700, merge_chance: 0.05, breed_energy: 12.0, ..Settings::default() };
            let mut colony = Colony::found(settings, NamedPolicy::default(), &world).unwrap();
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for _ in 0..150 {
                world.step(1).unwrap();
                let before = colony.summary();
                let cells = world.population() as u64;
                pool.install(|| colony.turn(&mut world));
                let Summary { energy, totals, count, .. } = colony.summary();
                assert!((energy - (totals.given + totals.food as f64 - totals.spent)).abs() < 1e-6);
                assert_eq!(count as u64, 700 + totals.births - totals.deaths - totals.merges);
                assert!(
                    totals.deaths > before.totals.deaths
                        || world.population() as u64 == cells - (totals.food - before.totals.food)
                );
                for organism in colony.organisms() {
                    let cells: Vec<_> = organism.cells(&world).collect();
                    assert!(cells.iter().all(|&(x, y)| world.is_habitable(x, y) && colony.at(x, y) == Some(organism)));
                    let steps = |cell| {
                        colony.directions.iter().filter_map({
                            let world = &world;
                            move |&step| body::beside(world, cell, step)
                        })
                    };
                    assert!(cells.len() == organism.genome.shape.len() && body::is_connected(&cells, steps));
                }
            }
            let totals = colony.summary().totals;
            assert!(totals.births > 0 && totals.deaths > 0 && totals.merges > 0);
            (colony.record().clone(), world.digest())
        };
        assert!(history(1) == history(3));
    }
}
