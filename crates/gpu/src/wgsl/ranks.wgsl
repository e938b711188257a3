// A cell's rank for `top`, as its low word and its high one: a draw, and a key that rises with its value.

fn rank_$NAME(place: vec2<i32>, ties: vec2<u32>) -> vec2<u32> {
    var draw = u32(place.y) * u32(WIDTH) + u32(place.x) + ties.x;
$HASH
    return vec2(draw, $KEY);
}

fn is_ranked_$NAME(place: vec2<i32>) -> bool {
    return is_land(place) && !$IS_MISSING;
}

// The words of a `Cut` begin at `first`.
fn is_chosen_$NAME(first: u32) -> bool {
    let rank = rank_$NAME(cell, given_pair(first));
    let lowest = given_pair(first + 2u);
    let is_high_enough = rank.y > lowest.y || (rank.y == lowest.y && rank.x >= lowest.x);
    return given[first + 4u] != 0u && is_high_enough && is_ranked_$NAME(cell);
}

// Of a rank that begins as the digits which a `Probe` has settled; else NO_BIN.
fn digit_$NAME(place: vec2<i32>, first: u32) -> u32 {
    let rank = rank_$NAME(place, given_pair(first));
    let is_wanted = all((rank & given_pair(first + 4u)) == given_pair(first + 2u)) && is_ranked_$NAME(place);
    let shift = given[first + 6u];
    return select(NO_BIN, extractBits(rank[shift / 32u], shift % 32u, 8u), is_wanted);
}
