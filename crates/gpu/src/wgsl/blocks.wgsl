// Each cell works out its whole block, and keeps its own corner of that.

// The block's top left cell, which may lie past a seam.
var<private> block_corner: vec2<i32>;

fn in_the_block(dx: i32, dy: i32) -> vec2<i32> {
    let place = block_corner + vec2(dx, dy);
    return select(place, wrapped(place), vec2($JOINS_SIDES, $JOINS_ENDS));
}

fn at_cells(dx: i32, dy: i32) -> u32 {
    if ((dx | dy) & ~1) != 0 {
        return 0u;
    }
    return load_cells(in_the_block(dx, dy));
}

fn after_the_block() -> u32 {
    let own = (cell + parity()) & vec2(1);
    block_corner = cell - own;
    for (var nth = 0; nth < 4; nth++) {
        if !is_habitable(in_the_block(nth & 1, nth >> 1u)) {
            return load_cells(cell);
        }
    }
    return rule_cells()[2 * own.y + own.x];
}
