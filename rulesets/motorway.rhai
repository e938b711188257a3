const DENSITY = param("density", 0.16, 0.0, 1.0);
const DAWDLING = param("dawdling", 0.25, 0.0, 1.0);
const TOP_SPEED = param("top_speed", 5, 1, 9);

#{
    name: "Motorway",
    about: "Drivers dawdle, and jams come from nowhere and creep backwards. By Nagel and Schreckenberg, 1992.",
    // State 0 is empty road, and 1 + v a car that has just gone v cells.
    max_state: 1 + TOP_SPEED,
    state_names: ["road", "standing"],
    colours: ["#12151f", "#ff4d5e", "#ff9a4d", "#ffd75e", "#b5d97a", "#5fb8a5", "#3f7fa8"],
    brush: 1,
    size: [360, 1],
    edges: "torus",
    speed: 2,
    start_rule: |x, y| chance(DENSITY),
    layers: #{
        // Its mean is the flow of traffic. A car and the cell that it drives to both see the one draw.
        speed: #{
            range: [0, TOP_SPEED],
            derive: |n, s| {
                let speed = min(s, TOP_SPEED);
                for ahead in 1..=TOP_SPEED {
                    if at(ahead, 0) > 0 { speed = min(speed, ahead - 1); }
                }
                if chance(DAWDLING) { speed - 1 } else { speed }
            },
        },
    },
    conditions: [|n, s| {
        for speed in 0..=TOP_SPEED {
            if at(-speed, 0) > 0 && at("speed", -speed, 0) == speed { return 1 + speed; }
        }
        0
    }],
}
