const STEP = param("step", 1, 1, 8);

#{
    name: "Rug",
    about: "Each cell takes its neighbours' mean and a little more, and wraps around. By Rudy Rucker, 1989.",
    max_state: 63,
    colours: ["#1a0f2e", "#7a1f4b", "#d9552b", "#f6d186", "#2a9d8f", "#1a0f2e"],
    brush: 32,
    conditions: [|n, s| (n / 8 + STEP) % 64],
}
