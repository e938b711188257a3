#{
    name: "Snowflake",
    about: "A cell freezes beside exactly one frozen cell, and then darkens with age. By Norman Packard, 1984.",
    max_state: 31,
    neighbourhood: "hex",
    colours: ["#0a1226", "#24519e", "#6cc3f0", "#ffffff"],
    weight: |state| state > 0,
    start_rule: |x, y| if x == width() / 2 && y == height() / 2 { 31 } else { 0 },
    conditions: [|n, s| if s > 0 { max(s - 1, 10) } else if n == 1 { 31 } else { 0 }],
}
