const AIR = 0;
const FIRE = 1;
const WATER = 2;
const SAND = 3;
const PLANT = 4;
const EMBER = 5;
const STONE = 6;
const GROWTH = param("growth", 0.004, 0.0, 0.2);

// Of what can move, the heavier sinks through the lighter. Fire is lighter than air.
fn sinks(upper, lower) {
    let weight = [1, 0, 2, 3, 9, 9, 9];
    upper <= SAND && weight[upper] > weight[lower]
}
fn flow(left, right) { if left <= WATER && right <= WATER { [right, left] } else { [left, right] } }

#{
    name: "Falling sand",
    about: "Sand piles up, water finds its level, plants drink it, and fire burns them. On Norman Margolus's blocks.",
    max_state: 6,
    state_names: ["air", "fire", "water", "sand", "plant", "ember", "stone"],
    colours: ["#12151f", "#ffb13b", "#3d8fe0", "#e8c071", "#4fb35c", "#e8431f", "#6f7584"],
    brush: SAND,
    size: [200, 132],
    edges: "dead",
    speed: 5,
    start_rule: |x, y| {
        let across = 200 * x / width();
        let down = 132 * y / height();
        let funnel = down + abs(across - 46);
        let ledge = down + across / 2;
        if down > 122 + 4 * sin(across / 13.0) || across in 96..100 && down > 96 { STONE }
        else if funnel in 56..61 && down in 18..55 || ledge in 146..149 && across > 150 { STONE }
        else if funnel < 56 && down in 8..50 && abs(across - 46) < 34 { SAND }
        else if down in 55..58 && across < 52 { if across < 3 { EMBER } else { PLANT } }
        else if hypot(across - 158, down - 26) < 22 { WATER }
        else if across % 24 == 20 && across > 100 && down > 120 + 4 * sin(across / 13.0) { PLANT }
        else { AIR }
    },
    conditions: [
        |n, s| if s == WATER {
            // Only a plant's tips grow, and only upwards.
            let is_above_a_tip = count(PLANT) == 1 && PLANT in [at(-1, 1), at(0, 1), at(1, 1)];
            if is_above_a_tip && chance(GROWTH) { PLANT } else { WATER }
        } else if s == PLANT {
            if count(FIRE) + count(EMBER) > 0 && chance(0.08) { EMBER } else { PLANT }
        } else if s == EMBER || s == FIRE {
            if count(WATER) > 0 || chance(0.04) { AIR } else { s }
        } else if s == AIR && at(0, 1) == EMBER {
            if chance(0.5) { FIRE } else { AIR }
        } else {
            s
        },
    ],
    // a and b lie above c and d. Water that does not fall flows sideways, which is why it does not heap up.
    block_rule: |a, b, c, d| {
        if chance(0.45) { flow(a, b) + flow(c, d) }
        else if sinks(a, c) && sinks(b, d) { [c, d, a, b] }
        else if sinks(a, c) { [c, b, a, d] }
        else if sinks(b, d) { [a, d, c, b] }
        else if sinks(a, d) && b <= WATER { [d, b, c, a] }
        else if sinks(b, c) && a <= WATER { [a, c, b, d] }
        else { flow(a, b) + flow(c, d) }
    },
}
