// Each thread steps 64 cells in each of a few rows, as the bits of two words.

// The thread's first pair of words, and its first row.
var<private> first: vec2<i32>;

// Of a row or a word that may lie past the border. No more of that is filled in than the rule can see.
fn word_at(word: i32, y: i32) -> u32 {
    let left = 32 * word;
    var bits = 0u;
    var x = max(left, -$REACH);
    if is_inside(vec2(left, y), 0) {
        bits = cells[u32(y) * $STRIDEu + u32(word)];
        x = WIDTH;
    }
    for (; x < min(left + 32, WIDTH + $REACH); x++) {
        bits |= fetch_cells(vec2(x, y)) << u32(x - left);
    }
    return bits;
}

fn pair_at(pairs: i32, rows: i32) -> vec2<u32> {
    let place = first + vec2(pairs, rows);
    return vec2(word_at(2 * place.x, place.y), word_at(2 * place.x + 1, place.y));
}

// Both are by 1 to 31 bits.
fn leftwards(pair: vec2<u32>, by: u32) -> vec2<u32> {
    return (pair << vec2(by)) | vec2(0u, pair.x >> (32u - by));
}

fn rightwards(pair: vec2<u32>, by: u32) -> vec2<u32> {
    return (pair >> vec2(by)) | vec2(pair.y << (32u - by), 0u);
}

// The bits of a word whose cells lie left of a column.
fn left_of(x: i32, word: i32) -> u32 {
    return extractBits(0xffffffffu, 0u, u32(clamp(x - 32 * word, 0, 32)));
}

fn store_word(word: i32, y: i32, bits: u32) {
    let index = u32(y) * $STRIDEu + u32(word);
    let habitat = select(0u, left_of(WIDTH - RIM, word) & ~left_of(RIM, word), y >= RIM && y < HEIGHT - RIM);
    new_cells[index] = bits & habitat & $LAND;
}

fn store_pair(row: i32, pair: vec2<u32>) {
    if first.y + row < HEIGHT {
        store_word(2 * first.x, first.y + row, pair.x);
        store_word(2 * first.x + 1, first.y + row, pair.y);
    }
}

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) thread: vec3<u32>) {
    first = vec2(i32(thread.x), top_row() + $ROWS * i32(thread.y));
    if !is_inside(vec2(64 * first.x, first.y), 0) {
        return;
    }
$GATES}
