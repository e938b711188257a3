const DENSITY = param("density", 0.62, 0.0, 1.0);
const TREE = 1;
const FIRE = 2;
const ASH = 3;
const CROSSED = 4;

#{
    name: "Percolation",
    about: "Does a fire from the left cross a forest of this density? After Simon Broadbent and John Hammersley, 1957.",
    max_state: 4,
    neighbourhood: "von_neumann",
    state_names: ["bare", "tree", "fire", "ash", "crossed"],
    colours: ["#14130f", "#2f8f4e", "#ffe14d", "#a8432a", "#ffffff"],
    brush: FIRE,
    max_zone: 1,
    zone_rule: |x, y| x == width() - 1,
    start_rule: |x, y| if !chance(DENSITY) { 0 } else if x == 0 { FIRE } else { TREE },
    conditions: [
        |n, s| if s == FIRE { ASH } else { s },
        |n, s, zone| if s == TREE && count(FIRE) > 0 { [FIRE, CROSSED][zone] } else { s },
    ],
}
