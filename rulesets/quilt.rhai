// With a prime number of states, any pattern turns into four copies of itself.
const STATES = param("states", 5, 2, 13);

#{
    name: "Quilt",
    about: "The sum of four neighbours, wrapped around. By Edward Fredkin, with Terry Winograd's many states, 1970.",
    max_state: STATES - 1,
    neighbourhood: "von_neumann",
    colours: ["#10162b", "#2ec4b6", "#f7f3e3", "#ff9f1c", "#e71d5b"],
    pattern: "bo$3o$bo!",
    conditions: [|n, s| n % STATES],
}
