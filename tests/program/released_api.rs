//! A program as it could be written against the first release. It may grow, but no line of it may have to change.

use cellweave::{App, Cell, Line, Memory, Move, Neighbourhood, Params, Policy, Ruleset, Senses, Site};
use cellweave_core::{Edges, Error, World};

fn every_method(most: i64) -> Ruleset {
    let start = |site: &mut Site| site.x() < site.width() / 2 && site.y() < site.height() && site.chance(1.0);
    Ruleset::new()
        .name("All")
        .about("Every method of the builder.")
        .state_names(["off", "on", "spent"])
        .colours(["black", "#ffffff"])
        .max_state(2)
        .neighbourhood(Neighbourhood::VonNeumann)
        .radius(1)
        .weight(|state| state == 1)
        .zone_rule(1, |site| site.y() % 2)
        .start_rule_with(start)
        .condition(move |n, s| if s == 0 && (1..=most).contains(&n) { 1 } else { s })
        .condition_with(|cell: &mut Cell| {
            let is_spent = cell.zone() == 1 && cell.count(1) > 0 && cell.n() > 0 && cell.chance(1.0);
            if is_spent { 1 + cell.random(1, 1) } else { cell.s() }
        })
}

#[test]
fn a_world_is_made_edited_and_stepped() -> Result<(), Error> {
    let mut world = World::new(&every_method(4), 4, 2, Edges::Dead, 7)?;
    world.set(0, 0, 0);
    world.step(1)?;
    let rows = [0, 1].map(|y| [0, 1, 2, 3].map(|x| world.get(x, y)));
    assert_eq!(rows, [[1, 1, 1, 0], [2, 2, 2, 0]]);
    assert_eq!((world.generation(), world.population(), world.clone().census()), (1, 6, vec![2, 3, 3]));
    Ok(())
}

#[test]
fn an_error_goes_anywhere() {
    let refused = World::new(&Ruleset::new().start_rule(|x, y| x == y).condition(|_, _| 1), 4, 4, Edges::Infinite, 0);
    let error: Box<dyn std::error::Error + Send + Sync> = refused.err().unwrap().into();
    assert!(error.to_string().contains("infinite"));
}

struct Greedy;

impl Policy for Greedy {
    fn choose(&self, senses: &Senses, _: &mut Memory) -> Move {
        let has_food = |line: &Line| line.food[0] > 0;
        Move { line: senses.lines.iter().position(has_food).unwrap_or(0), steps: 1 }
    }
}

/// It has only to compile: running it would read the tests' own command line.
const _: fn() -> std::process::ExitCode = || {
    let make = |params: &mut Params| every_method(params.integer("most", 4, 1, 4));
    App::default().ruleset("all", make).policy(Greedy).run()
};
