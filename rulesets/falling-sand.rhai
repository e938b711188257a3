// A new material is one more row at the end. Try an acid:
// a liquid that turns stone, and itself, into air.
// A cell holds its row's number, so keep the rows in order.
//
// density  The heavier sinks. What is below 0 rises.
// flow     How many cells it can run sideways in a turn.
//          With 0 it heaps up, and FIXED never moves.
// reacts   Each is [what it touches, the chance,
//          what it turns into, what the other turns into].
const FIXED = -1;
const MATERIALS = [
  #{ name: "air", colour: "#12151f", density: 0, flow: 1,
     reacts: [] },
  #{ name: "fire", colour: "#ffb13b", density: -1, flow: 1,
     reacts: [["air", 0.15, "air", "air"],
              ["fire", 0.05, "air", "fire"],
              ["water", 0.5, "air", "steam"]] },
  #{ name: "water", colour: "#3d8fe0", density: 2, flow: 12,
     reacts: [["ember", 0.5, "steam", "air"]] },
  #{ name: "sand", colour: "#e8c071", density: 3, flow: 0,
     reacts: [] },
  #{ name: "plant", colour: "#4fb35c", density: 9, flow: FIXED,
     reacts: [["fire", 0.5, "ember", "fire"],
              ["ember", 0.5, "ember", "ember"]] },
  #{ name: "ember", colour: "#e8431f", density: 9, flow: FIXED,
     reacts: [["air", 0.06, "fire", "fire"],
              ["air", 0.9, "ember", "fire"],
              ["fire", 0.06, "fire", "fire"]] },
  #{ name: "stone", colour: "#6f7584", density: 9, flow: FIXED,
     reacts: [] },
  #{ name: "oil", colour: "#96588f", density: 1, flow: 8,
     reacts: [["fire", 0.9, "ember", "fire"],
              ["ember", 0.3, "ember", "ember"]] },
  #{ name: "steam", colour: "#aebfd4", density: -2, flow: 4,
     reacts: [["air", 0.005, "water", "air"]] },
];
const NAMES = MATERIALS.map(|material| material.name);
const DENSITY = MATERIALS.map(|material| material.density);
const FLOW = MATERIALS.map(|material| material.flow);
const GROWTH = param("growth", 0.004, 0.0, 0.2);

fn state(name) { if name in NAMES { NAMES.index_of(name) } else { throw `no material is called ${name}` } }

// A slip in the table is told by its row's name.
for row in MATERIALS {
    let wrong = |what| throw `in the row of ${row.name}, ${what}`;
    for key in ["name", "colour", "density", "flow", "reacts"] {
        if key !in row { wrong.call(`"${key}" is missing`); }
    }
    if NAMES.filter(|name| name == row.name).len() > 1 { wrong.call("another row has the same name"); }
    if type_of(row.flow) != "i64" { wrong.call("flow must be a whole number"); }
    for reaction in row.reacts {
        if type_of(reaction) != "array" || reaction.len() != 4 { wrong.call("each reaction needs four items in [ ]"); }
        for name in [reaction[0], reaction[2], reaction[3]] {
            if name !in NAMES { wrong.call(`no material is called ${name}`); }
        }
    }
}

// How many steps s can take in one direction, past its own kind and through whatever gives way to it.
fn room(s, dx, dy, limit) {
    let steps = 0;
    for step in 1..=limit {
        // A slanting wall must hold, though its cells meet only at their corners.
        if FLOW[at(step * dx, (step - 1) * dy)] == FIXED { break; }
        let other = at(step * dx, step * dy);
        let gives_way = if DENSITY[s] > 0 { DENSITY[other] < DENSITY[s] } else { DENSITY[other] > DENSITY[s] };
        if gives_way && FLOW[other] > 0 { steps = step; } else if other != s { break; }
    }
    steps
}

// Straight down if there is room, or else down a slope, or else sideways.
fn fall(s) {
    let down = sign(DENSITY[s]);
    let side = if chance(0.5) { -1 } else { 1 };
    for way in [[0, down, random(1, 3)], [side, down, random(1, 3)], [side, 0, random(0, max(FLOW[s], 0))]] {
        let steps = room(s, way[0], way[1], way[2]);
        if steps > 0 { return swap(steps * way[0], steps * way[1]); }
    }
    s
}

// A cell touches one place around it. If nothing comes of that, it moves.
fn react_or_fall(n, s) {
    let dx = random(-1, 1);
    let dy = random(-1, 1);
    for material in MATERIALS {
        for reaction in material.reacts {
            if s == state(material.name) && at(dx, dy) == state(reaction[0]) && chance(reaction[1]) {
                set(dx, dy, state(reaction[3]));
                return state(reaction[2]);
            }
        }
    }
    if FLOW[s] == FIXED || s == state("air") { s } else { fall(s) }
}

// Only a plant's tips grow, and only upwards into water.
fn grow(n, s) {
    let plant = state("plant");
    let is_above_a_tip = count(plant) == 1 && plant in [at(-1, 1), at(0, 1), at(1, 1)];
    if s == state("water") && is_above_a_tip && chance(GROWTH) { plant } else { s }
}

// A fuse burns its way to a funnel of sand, and on to the oil on a pond.
fn scene(x, y) {
    let ground = 122 + 4 * sin(x / 13.0);
    let funnel = y + abs(x - 46);
    if y > ground || x in 96..100 && y > 92 { "stone" }
    else if funnel in 56..61 && y in 18..55 || y + x / 2 in 146..149 && x > 150 { "stone" }
    else if funnel < 56 && y in 8..50 && abs(x - 46) < 34 { "sand" }
    else if y in 55..58 && x < 3 { "ember" }
    else if y in 55..58 && x < 103 || x in 100..103 && y in 55..108 { "plant" }
    else if x % 16 == 4 && x > 110 && y > ground - 2 { "plant" }
    else if hypot(x - 162, y - 26) < 14 { "oil" }
    else if hypot(x - 162, y - 26) < 26 || x < 96 && y > 110 { "water" }
    else { "air" }
}

#{
    name: "Falling sand",
    about: "Sand piles up, water finds its level, oil floats and fire spreads. Each material is a row of a table.",
    max_state: MATERIALS.len() - 1,
    state_names: NAMES,
    colours: MATERIALS.map(|material| material.colour),
    brush: state("sand"),
    brush_size: 6,
    size: [200, 132],
    edges: "dead",
    speed: 2,
    update: "shuffled",
    start_rule: |x, y| state(scene(200 * x / width(), 132 * y / height())),
    conditions: [grow, react_or_fall],
}
