#{
    name: "Star Wars",
    about: "Fortresses that fire ships at each other. By Mirek Wojtowicz, 1999.",
    max_state: 3,
    state_names: ["space", "alive", "fading", "faint"],
    colours: ["#0a0a14", "#ffe66d", "#ff5d47", "#6b2150"],
    weight: |state| state == 1,
    brush: 1,
    start_rule: |x, y| chance(0.45),
    conditions: [|n, s| if s == 0 { n == 2 } else if s == 1 && n in 3..=5 { 1 } else { (s + 1) % 4 }],
}
