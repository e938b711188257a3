// The open window takes up each change: as you type on its Script page, or as you save this file.
//
// Each cell has a state s, from 0 to max_state, and n is the sum of its eight neighbours.
// The conditions run in order, each on the s that the one before it returned.

// A param gets a slider in the window: its name, its default, and its lowest and highest value.
const SPARK = param("spark", 24, 10, 30);

#{
    about: "Waves of fire that curl up and chase each other.",
    max_state: 15,
    colours: ["#10131f", "#7b2d8b", "#f2643c", "#fff3b0"],
    start_rule: |x, y| random(0, 15),
    conditions: [
        // A cold cell catches fire among hot neighbours. Any other cools, and faster where they are colder.
        |n, s| if s == 0 && n >= SPARK { 15 } else { max(min(s, (n / 8 + s) / 2) - 1, 0) },
    ],
}
