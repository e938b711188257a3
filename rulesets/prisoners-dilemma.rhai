// What a defector gets from a cooperator, who gets 1 from another.
const TEMPTATION = param("temptation", 1.85, 1.0, 3.0);
// Their share at the start, beside the one in the middle.
const DEFECTORS = param("defectors", 0.0, 0.0, 1.0);

#{
    name: "Prisoner's dilemma",
    about: "Each plays those around, then copies the best. One defector makes a kaleidoscope. By Nowak and May, 1992.",
    // The odd states cooperate.
    max_state: 3,
    state_names: ["defects", "cooperates", "turns defector", "turns cooperator"],
    colours: ["#b3263a", "#1b3f8b", "#ffd45e", "#4fd1a1"],
    brush: 2,
    weight: |state| state % 2,
    size: [131, 131],
    start_rule: |x, y| !(x == width() / 2 && y == height() / 2 || chance(DEFECTORS)),
    layers: #{ score: #{ derive: |n, s| if s % 2 == 1 { n + 1.0 } else { TEMPTATION * n } } },
    conditions: [|n, s| {
        let best = layer("score");
        let choice = s % 2;
        for (score, i) in neighbours("score") {
            if score > best {
                best = score;
                choice = neighbours()[i] % 2;
            }
        }
        if choice == s % 2 { choice } else { 2 + choice }
    }],
}
