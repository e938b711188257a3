const PARENTS = param("parents", 2, 1, 8);
const YOUNG_PARENTS = param("young_parents", 0, 0, 3);
const GROWS_UP_FROM = param("grows_up_from", 4, 0, 8);
const GROWS_UP_TO = param("grows_up_to", 6, 0, 8);
const STAYS_FROM = param("stays_from", 3, 0, 8);
const STAYS_TO = param("stays_to", 6, 0, 8);
const YOUNG = 1;
const ADULT = 2;
const OLD = 3;
const ASH = 4;

#{
    name: "Reef",
    about: "Young cells dart about in shoals; where they crowd, they settle into coral. Made for cellweave.",
    max_state: 4,
    colours: ["#0e1018", "#fdddd8", "#f77664", "#46a697", "#244c4b"],
    state_names: ["empty", "young", "adult", "old", "ash"],
    brush: YOUNG,
    edges: "torus",
    start_rule: |x, y| if chance(0.4) { random(1, 4) } else { 0 },
    conditions: [|n, s| {
        let near = count(YOUNG) + count(ADULT);
        if s == 0 { near == PARENTS && count(YOUNG) >= YOUNG_PARENTS }
        else if s == YOUNG && near in GROWS_UP_FROM..=GROWS_UP_TO { ADULT }
        else if s == ADULT && near in STAYS_FROM..=STAYS_TO { ADULT }
        else if s < OLD { OLD }
        else if s == OLD { ASH }
        else { 0 }
    }],
}
