#{
    name: "Embers",
    about: "Five states: sparks flare up at the right sum, and fade step by step. Made for cellweave.",
    max_state: 4,
    colours: ["#120d12", "#5c1a2e", "#c23b22", "#ff9f1c", "#fff3c4"],
    start_rule: |x, y| if abs(x - width() / 2) + abs(y - height() / 2) <= 2 { 4 } else { 0 },
    conditions: [|n, s| if (s == 0 && n in 9..=12) || (s == 4 && n in 8..=14) { 4 } else { max(s - 1, 0) }],
}
