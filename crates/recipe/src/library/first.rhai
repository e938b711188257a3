// A cell has a state s, from 0 to max_state, and n is
// the sum of its eight neighbours. A param gets a
// slider: its name, default, lowest and highest value.
const SPARK = param("spark", 24, 10, 30);

#{
    about: "Waves of fire that chase each other.",
    max_state: 15,
    colours: ["black", "purple", "tomato", "wheat"],
    start_rule: |x, y| random(0, 15),
    // Each gets the s that the one before returned.
    conditions: [|n, s| {
        let cooler = max(min(s, (n / 8 + s) / 2) - 1, 0);
        if s == 0 && n >= SPARK { 15 } else { cooler }
    }],
}
