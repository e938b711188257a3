//! The Why page.

use super::Rig;
use cellweave_engine::{Edges, EightCases};

#[test]
fn a_row_shows_its_eight_cases_however_its_rule_is_written() {
    let rule_30 = "#{ conditions: [|n, s| at(-1, 0) ^ (s | at(1, 0))] }";
    let rule_90 = "#{ conditions: [|n, s| n % 2] }";
    for (ruleset, edges, number) in [
        ("W110", Edges::Torus, Some(110)),
        (rule_30, Edges::Dead, Some(30)),
        (rule_90, Edges::Dead, Some(90)),
        // On a torus the row is above and below itself too, so Life sees three of each neighbour and two of the cell.
        ("B3/S23", Edges::Torus, Some(0b0001_0110)),
        ("#{ conditions: [|n, s| at(-2, 0)] }", Edges::Torus, None),
    ] {
        let cases = Rig::new(ruleset, (9, 1), edges).replay("c 3,0 click 3 4,0").status().cases;
        assert_eq!(
            cases,
            number.map(|number| EightCases { number, are_above: false, pointed: Some(0b100) }),
            "{ruleset}"
        );
    }
}

#[test]
fn so_does_a_world_in_which_time_runs_down() {
    let rule_30 = "#{ conditions: [|n, s| s | (at(-1, -1) ^ (at(0, -1) | at(1, -1)))] }";
    let cases = |ruleset| Rig::new(ruleset, (9, 9), Edges::Dead).replay("c 3,0 click 3 2,1").status().cases;
    assert_eq!(cases(rule_30), Some(EightCases { number: 30, are_above: true, pointed: Some(0b001) }));
    assert_eq!(cases("B3/S23"), None);
}
