const SEEDING = param("seeding", 0.004, 0.0, 0.02);
const SPREAD = param("spread", 0.03, 0.0, 0.1);
const WITHERING = param("withering", 0.01, 0.0, 0.1);

#{
    name: "Meadow",
    about: "Grass that spreads and withers: pasture for organisms. After Theodore Harris's contact process, 1974.",
    state_names: ["bare", "grass"],
    colours: ["#11160f", "#2c6e3a"],
    start_rule: |x, y| chance(0.3),
    conditions: [|n, s| chance(if s == 1 { 1.0 - WITHERING } else { SEEDING + SPREAD * n })],
}
