const FIRING = 1;

#{
    name: "Brian's Brain",
    about: "Cells fire beside exactly two firing ones, then rest; nearly all things fly. By Brian Silverman.",
    max_state: 2,
    state_names: ["ready", "firing", "resting"],
    colours: ["#0c1020", "#f2fbff", "#3f6fe0"],
    brush: FIRING,
    start_rule: |x, y| chance(0.2),
    conditions: [|n, s| if s == 0 { count(FIRING) == 2 } else { (s + 1) % 3 }],
}
