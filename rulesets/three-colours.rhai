// Written in base 3, the code has a digit for each sum from 0 to 6. Try 777, 912, 1041, 1635 and 2049.
const CODE = param("code", 1599, 0, 2186);

#{
    name: "Three colours",
    about: "One row of cells, each set by the sum of itself and its two neighbours. By Stephen Wolfram, 2002.",
    max_state: 2,
    neighbourhood: [[1, 1, 1]],
    colours: ["#16192b", "#3fa7d6", "#ffd98a"],
    size: [320, 1],
    edges: "torus",
    speed: 2,
    start_rule: |x, y| x == width() / 2,
    conditions: [|n, s| CODE / 3 ** n % 3],
}
