const INFECTION = param("infection", 0.14, 0.0, 1.0);
const RECOVERY = param("recovery", 0.15, 0.0, 1.0);
const WANING = param("waning", 0.006, 0.0, 0.1);
const INFECTED = 1;
const IMMUNE = 2;

#{
    name: "Epidemic",
    about: "Susceptible, infected, immune for a while. After William Kermack and Anderson McKendrick, 1927.",
    max_state: 2,
    state_names: ["susceptible", "infected", "immune"],
    colours: ["#16202e", "#ff4d5e", "#4a90a4"],
    brush: INFECTED,
    start_rule: |x, y| chance(0.0006),
    conditions: [
        |n, s| switch s {
            0 => chance(1.0 - pow(1.0 - INFECTION, count(INFECTED))),
            1 => if chance(RECOVERY) { IMMUNE } else { INFECTED },
            _ => if chance(WANING) { 0 } else { IMMUNE },
        },
    ],
}
