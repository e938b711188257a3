#{
    name: "Day & Night",
    about: "Dead cells among the living behave as live ones among the dead. By Nathan Thompson, 1997.",
    colours: ["#1b1f4b", "#ffe9a8"],
    start_rule: |x, y| chance(0.4 + 0.2 * x / width()),
    conditions: [|n, s| n in [3, 6, 7, 8] || (s == 1 && n == 4)],
}
