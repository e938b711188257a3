// A household stays if at least this share of its neighbours are of its own kind.
const WANTED = param("wanted", 0.55, 0.0, 1.0);
const VACANCIES = param("vacancies", 0.1, 0.01, 0.5);
const FURTHEST_MOVE = 3;

// How many empty houses are on offer to this cell.
fn offers() {
    let offers = 0;
    for dy in -FURTHEST_MOVE..=FURTHEST_MOVE {
        for dx in -FURTHEST_MOVE..=FURTHEST_MOVE {
            if at(dx, dy) == 0 && at("offer_x", dx, dy) == -dx && at("offer_y", dx, dy) == -dy { offers += 1; }
        }
    }
    offers
}

const OFFER = #{ range: [-FURTHEST_MOVE, FURTHEST_MOVE], derive: |n, s| random(-FURTHEST_MOVE, FURTHEST_MOVE) };

#{
    name: "Segregation",
    about: "A mild wish to live among one's own kind parts a whole town. By Thomas Schelling, 1971.",
    max_state: 2,
    state_names: ["empty", "orange", "blue"],
    colours: ["#12151f", "#f4a259", "#4aa8c9"],
    neighbourhood: "circle",
    radius: 2,
    weight: |state| state > 0,
    edges: "torus",
    speed: 2,
    start_rule: |x, y| if chance(VACANCIES) { 0 } else { random(1, 2) },
    layers: #{
        alike: #{ range: [0.0, 1.0], derive: |n, s| if s == 0 { 0.0 } else { count(s) / max(n, 1).to_float() } },
        // Each empty house is offered to one cell nearby. A household with just one offer can take it without a clash.
        offer_x: OFFER,
        offer_y: OFFER,
        leaves: #{ range: [0, 1], derive: |n, s| s > 0 && layer("alike") < WANTED && offers() == 1 },
    },
    conditions: [|n, s| {
        let dx = layer("offer_x");
        let dy = layer("offer_y");
        if s > 0 { s * (1 - layer("leaves")) } else { at(dx, dy) * at("leaves", dx, dy) }
    }],
}
