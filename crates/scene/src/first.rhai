// Save this file, and the open window takes up the change at once.
//
// Each cell has a state s, from 0 to max_state, and n is the sum of its eight neighbours.
// The conditions run in order, each on the s that the one before it returned.

// A param gets a slider in the window: its name, its default, and its lowest and highest value.
const BIRTH = param("birth", 9, 5, 16);

#{
    about: "Sparks that leave glowing trails.",
    max_state: 4,
    colours: ["#10131f", "#7b2d8b", "#f2643c", "#fff3b0"],
    start_rule: |x, y| if chance(0.5) { random(0, 4) } else { 0 },
    conditions: [
        // An empty cell lights up at the right sum, and a lit one stays lit in good company. All others fade.
        |n, s| if (s == 0 && n in BIRTH..=BIRTH + 3) || (s == 4 && n in 8..=14) { 4 } else { max(s - 1, 0) },
    ],
}
