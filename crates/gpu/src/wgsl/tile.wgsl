// A workgroup's cells of one plane, with those around them.

var<workgroup> tile_$PLANE: array<u32, $CELLS>;

fn fill_$PLANE(thread: u32) {
    for (var index = i32(thread); index < $CELLS; index += THREADS) {
        tile_$PLANE[index] = fetch_$PLANE(corner - $REACH + vec2(index % $ROW, index / $ROW));
    }
}

fn at_$PLANE(dx: i32, dy: i32) -> u32 {
    let place = cell - corner + $REACH + vec2(dx, dy);
    return tile_$PLANE[place.y * $ROW + place.x];
}
