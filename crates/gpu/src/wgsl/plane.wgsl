// A plane that is read.

@group(0) @binding($BINDING) var<storage, read> $PLANE: array<u32>;

fn load_$PLANE(place: vec2<i32>) -> u32 {
    let bit = u32(place.x) * $BITSu;
    return extractBits($PLANE[u32(place.y) * $STRIDEu + bit / 32u], bit % 32u, $BITSu);
}

// Of a place that may lie past the border.
fn fetch_$PLANE(place: vec2<i32>) -> u32 {
    let inside = resolved(place);
    if inside.x < 0 {
        return 0u;
    }
    return load_$PLANE(inside);
}
