const DENSITY = param("density", 0.38, 0.0, 1.0);
const EASTBOUND = 1;
const SOUTHBOUND = 2;

// What is on a cell after cars of one kind have each gone ahead, if there was room.
fn drive(car, behind, here, ahead) {
    if here == 0 && behind == car { car } else if here == car && ahead == 0 { 0 } else { here }
}

#{
    name: "City traffic",
    about: "Cars go east and south in turns, and sort themselves or jam. By Biham, Middleton and Levine, 1992.",
    max_state: 2,
    state_names: ["road", "eastbound", "southbound"],
    colours: ["#14161d", "#ff6b57", "#4cc3ff"],
    size: [233, 144],
    edges: "torus",
    speed: 10,
    start_rule: |x, y| if chance(DENSITY) { random(EASTBOUND, SOUTHBOUND) } else { 0 },
    conditions: [
        |n, s| if generation() % 2 == 0 {
            drive(EASTBOUND, at(-1, 0), s, at(1, 0))
        } else {
            drive(SOUTHBOUND, at(0, -1), s, at(0, 1))
        },
    ],
}
