#{
    name: "Rule 30",
    about: "Chaos from one cell, with time running down the screen. By Stephen Wolfram, 1983.",
    // n is the three cells above, read as a binary number.
    neighbourhood: [
        [4, 2, 1],
        [0, 0, 0],
        [0, 0, 0],
    ],
    colours: ["#f3ead8", "#43291f"],
    start_rule: |x, y| x == width() / 2 && y == 0,
    conditions: [|n, s| s == 1 || get_bit(30, n)],
}
