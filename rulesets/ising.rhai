// The magnet orders itself below the critical temperature, 2.269.
const TEMPERATURE = param("temperature", 2.2, 0.5, 5.0);

#{
    name: "Ising model",
    about: "A magnet's spins follow their neighbours, against the heat. By Lenz and Ising, with Glauber's dynamics.",
    neighbourhood: "von_neumann",
    state_names: ["down", "up"],
    colours: ["#1d2b53", "#ffcf7d"],
    size: [320, 212],
    edges: "torus",
    speed: 3,
    start_rule: |x, y| chance(0.5),
    // Neighbours must never change at once, so the two colours of a checkerboard take turns.
    max_zone: 1,
    zone_rule: |x, y| (x + y) % 2,
    tint_zones: false,
    conditions: [
        |n, s, zone| {
            let field = 2 * n - 4;
            if zone == generation() % 2 { chance(1 / (1 + exp(-2 * field / TEMPERATURE))) } else { s }
        },
    ],
}
