#{
    name: "Sandpile",
    about: "A pile of four grains topples onto its neighbours. By Per Bak, Chao Tang and Kurt Wiesenfeld, 1987.",
    max_state: 7,
    neighbourhood: "von_neumann",
    colours: ["#141020", "#3d3a8c", "#d65a7a", "#ffd9a0", "#ffffff", "#ffffff", "#ffffff", "#ffffff"],
    weight: |grains| grains >= 4,
    start_rule: |x, y| if hypot(x - width() / 2, y - height() / 2) < min(width(), height()) / 4 { 6 } else { 0 },
    conditions: [|n, s| s % 4 + n],
}
