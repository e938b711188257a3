#{
    name: "Bosco's rule",
    about: "Life at radius 5, where hollow bugs crawl about. By Kellie Evans, 1996.",
    radius: 5,
    colours: ["#15121f", "#ff8fb8"],
    start_rule: |x, y| chance(0.5),
    conditions: [|n, s| if s == 1 { n in 33..=57 } else { n in 34..=45 }],
}
