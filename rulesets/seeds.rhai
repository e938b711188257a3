#{
    name: "Seeds",
    about: "Every cell dies at once, and yet three of them fill the world. By Brian Silverman.",
    colours: ["#111a14", "#b6f26b"],
    pattern: "2o2$bo!",
    conditions: [|n, s| s == 0 && n == 2],
}
