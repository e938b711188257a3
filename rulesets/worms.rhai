fn ring(inner, outer) { matrix(outer, |dx, dy| hypot(dx, dy).round().to_int() in inner..=outer) }
fn between(share, low, high) { share >= low && share <= high }

const FAR = ring(5, 7);
const NEAR = ring(1, 3);

#{
    name: "Worms",
    about: "Two rings of neighbours grow worms that wriggle and branch. A multiple-neighbourhood rule by Slackermanz.",
    colours: ["#07161b", "#7ff0c8"],
    size: [320, 212],
    edges: "torus",
    start_rule: |x, y| hypot(x - width() / 2, y - height() / 2) < height() / 4 && chance(0.4),
    // Where several hold, the last one wins.
    conditions: [
        |n, s| if between(mean(FAR), 0.185, 0.200) { 1 } else { s },
        |n, s| if between(mean(FAR), 0.343, 0.580) { 0 } else { s },
        |n, s| if between(mean(FAR), 0.750, 0.850) { 0 } else { s },
        |n, s| if between(mean(NEAR), 0.150, 0.280) { 0 } else { s },
        |n, s| if between(mean(NEAR), 0.445, 0.680) { 1 } else { s },
        |n, s| if between(mean(FAR), 0.150, 0.180) { 0 } else { s },
    ],
}
