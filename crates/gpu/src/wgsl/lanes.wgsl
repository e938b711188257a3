// Each thread works out four cells, which fill a word where they are bytes.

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
    let lanes = select(0, min(4, WIDTH - first.x), first.y < HEIGHT);
    for (var lane = 0; lane < lanes; lane++) {
        cell = first + vec2(lane, 0);
        $EACH
    }
    $AFTER
}
