#{
    name: "Sandpile",
    about: "A pile of four grains topples onto its neighbours. By Per Bak, Chao Tang and Kurt Wiesenfeld, 1987.",
    max_state: 7,
    neighbourhood: "von_neumann",
    colours: ["#141020", "#2f3b8f", "#b0508f", "#f5a65b", "#ffe3a3", "#fff3d1", "#fffbee", "#ffffff"],
    weight: |grains| grains >= 4,
    start_rule: |x, y| if hypot(x - width() / 2, y - height() / 2) < min(width(), height()) / 3 { 5 } else { 0 },
    conditions: [|n, s| s % 4 + n],
}
