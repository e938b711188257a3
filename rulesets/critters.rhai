#{
    name: "Critters",
    about: "A reversible rule: nothing is born or dies, yet gliders crawl out of a crowd. By Toffoli and Margolus, 1987.",
    colours: ["#1b1430", "#ffb86b"],
    edges: "torus",
    speed: 4,
    start_rule: |x, y| hypot(x - width() / 2, y - height() / 2) < height() / 4 && chance(0.45),
    // As first written the rule inverts the whole board in each step. Here every other board is inverted back.
    block_rule: |a, b, c, d| {
        let live = a + b + c + d;
        let turning = if generation() % 2 == 0 { 3 } else { 1 };
        if live == 2 { [1 - a, 1 - b, 1 - c, 1 - d] } else if live == turning { [d, c, b, a] } else { [a, b, c, d] }
    },
}
