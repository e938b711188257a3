const BOUNDARY = 6;
const DEAD = [0, 2, 2, 4, 4, 4, 6, 8, 8, 10, 10, 12, 12, 0, 0, 0, 16, 0, 18, 0, 20, 0, 22, 0, 24, 0];

// The one state in a set, or 0 if it has none or several.
fn only(states) {
    let found = 0;
    for state in [9, 11, 13, 15, 17, 19, 21, 23, 25] {
        if states == 1 << state { found = state; }
    }
    found
}

fn without(states, state) { states - (states & (1 << state)) }

// A newborn cell takes after its parents, if they agree.
fn inherited(around) {
    let trailing = around & set([9, 11]);
    let trailless = around & set([13, 15, 17, 19, 21, 23, 25]);
    let live = around & set([1, 3, 5, 7]) | trailing | trailless;
    let without_marked = only(without(live, 3));
    let without_seventh = only(without(live, 7));
    if only(live) > 0 { only(live) }
    else if without_marked >= 13 { without_marked }
    else if without_seventh == 9 || without_seventh == 11 { without_seventh }
    else if live != 0 && !meet(live, set([1, 3, 5, 9, 11])) { 13 }
    else { 1 }
}

// Labels that stay dead pass signals along.
fn label(s, around) {
    let is_touched = meet(around, set([1, 3, 5, 7, 9, 11, 13, 14, 15, 17, 19, 21, 23, 25]));
    switch s {
        16 if is_touched => 14,
        18 if meet(around, set([22])) => 22,
        20 if meet(around, set([18])) => 18,
        22 if meet(around, set([20])) => 20,
        24 if is_touched || meet(around, set([18])) => 18,
        _ => DEAD[s],
    }
}

fn next(s) {
    let around = states_around();
    let is_alive = (s & 1) == 1;
    if meet(around, set([BOUNDARY])) {
        if s == 7 || s == 8 || s >= 13 { return 0; }
        if is_alive { return DEAD[s]; }
    }
    if !lives(s & 1) { label(s, around) }
    else if is_alive || s == BOUNDARY { s }
    else if s == 4 || s == 8 { s - 1 }
    else { inherited(around) }
}

#{
    name: NAME,
    about: "History's marks, with further kinds of live cell that pass on their colour, and labels.",
    max_state: 25,
    neighbourhood: NEIGHBOURHOOD,
    brush: 1,
    state_names: ["off", "on", "history", "marked on", "marked off", "start on", "boundary"],
    colours: [
        "#303030", "#00ff00", "#0000a0", "#ffd8ff", "#ff0000", "#ffff00", "#606060", "#ff69b4", "#800080",
        "#00bfff", "#004080", "#40e0d0", "#008040", "#ffffff", "#ff6347", "#fa8072", "#db7093", "#ffa500",
        "#f5deb3", "#00ffff", "#c0c0c0", "#c0ff80", "#ffb6c1", "#00ff7f", "#010101", "#ff007f",
    ],
    conditions: [|n, s| next(s)],
}
