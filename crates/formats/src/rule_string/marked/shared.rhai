// A set of states has a bit for each.
fn set(states) {
    let bits = 0;
    for state in states { bits |= 1 << state; }
    bits
}

fn states_around() {
    let bits = 0;
    for state in neighbours() { bits |= 1 << state; }
    bits
}

fn meet(one, other) { (one & other) != 0 }

// What the two-state rule says of a cell that is 0 or 1, where odd states are alive.
fn lives(own) {
    let index = own;
    for state in neighbours() { index = index * 2 + (state & 1); }
    LIVES[index] == 1
}
