// Where the cells have a bit each, eight threads share a word. The first of them stores it.

var<workgroup> nibbles: array<u32, THREADS>;

fn store_bits(first: vec2<i32>, thread: u32, nibble: u32) {
    nibbles[thread] = nibble << (4u * (thread % 8u));
    workgroupBarrier();
    if thread % 8u == 0u && is_inside(first, 0) {
        var word = 0u;
        for (var nth = 0u; nth < 8u; nth++) {
            word |= nibbles[thread + nth];
        }
        new_cells[first.y * $STRIDE + first.x / 32] = word;
    }
}
