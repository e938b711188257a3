const DENSITY = param("density", 0.14, 0.01, 0.5);
const WALKER = 1;
// The states from here up are frozen, and tell when.
const FROZEN = 2;

#{
    name: "Diffusion-limited aggregation",
    about: "Wandering particles freeze where they touch a seed, and grow a fractal. By Witten and Sander, 1981.",
    max_state: 9,
    state_names: ["empty", "walker", "frozen"],
    colours: ["#080a14", "#232c47", "#fff4d6", "#ffd166", "#ff9f5a", "#f76a7e", "#cf6bdd", "#8b83ff", "#4fb6ff", "#6ff0e0"],
    brush: FROZEN,
    size: [320, 212],
    edges: "torus",
    speed: 10,
    weight: |state| state >= FROZEN,
    start_rule: |x, y| if x == width() / 2 && y == height() / 2 { FROZEN } else { chance(DENSITY) },
    conditions: [|n, s| if s == WALKER && n > 0 { min(FROZEN + generation() / 250, 9) } else { s }],
    // A block turns a quarter to the left or to the right, so walkers wander and none is lost.
    block_rule: |a, b, c, d| {
        if max(max(a, b), max(c, d)) >= FROZEN { [a, b, c, d] } else if chance(0.5) { [c, a, d, b] } else { [b, d, a, c] }
    },
}
