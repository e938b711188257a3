// Each thread works out the four cells that share a word of bytes.

const THREADS: i32 = 256;

// The workgroup's top left cell.
var<private> corner: vec2<i32>;

@compute @workgroup_size(16, 16)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(local_invocation_id) thread: vec3<u32>,
    @builtin(local_invocation_index) index: u32,
) {
    corner = vec2(64 * i32(group.x), top_row() + 16 * i32(group.y));
    $BEFORE
    workgroupBarrier();
    let first = corner + vec2(4 * i32(thread.x), i32(thread.y));
    if !is_inside(first, 0) {
        return;
    }
    for (var lane = 0; lane < min(4, WIDTH - first.x); lane++) {
        cell = first + vec2(lane, 0);
        $EACH
    }
    $AFTER
}
