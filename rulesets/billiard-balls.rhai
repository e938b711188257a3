const BALL = 1;
const MIRROR = 2;

#{
    name: "Billiard-ball machine",
    about: "Balls bounce off mirrors and each other, and can compute without loss. By Fredkin, Toffoli and Margolus.",
    // The rule sees only whether a cell is filled. A mirror is a bar two cells thick, and has a colour of its own.
    max_state: 2,
    state_names: ["empty", "ball", "mirror"],
    colours: ["#0d3b2e", "#fff6dd", "#b9793a"],
    brush: BALL,
    size: [96, 64],
    edges: "torus",
    start_rule: |x, y| {
        let is_frame = x < 2 || x >= width() - 2 || y < 2 || y >= height() - 2;
        let is_bar = x % 32 in 12..20 && y % 32 in 15..17;
        if is_frame || is_bar { MIRROR } else { (x + y) % 3 == 0 && chance(0.05) }
    },
    block_rule: |a, b, c, d| {
        let filled = sign(a) + sign(b) + sign(c) + sign(d);
        let is_collision = filled == 2 && sign(a) == sign(d);
        if filled == 1 { [d, c, b, a] } else if is_collision { [b, a, d, c] } else { [a, b, c, d] }
    },
}
