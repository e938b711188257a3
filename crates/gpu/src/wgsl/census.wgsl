// Counts the cells of each state. A thread goes down a column, and hands in each run of one state.

var<workgroup> counts: array<atomic<u32>, 256>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) thread: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let x = i32(thread.x);
    let top = top_row() + $ROWS * i32(thread.y);
    var state = 0u;
    var run = 0u;
    for (var y = top; y < top + $ROWS && is_inside(vec2(x, y), 0); y++) {
        let next = load_cells(vec2(x, y));
        if next != state {
            atomicAdd(&counts[state], run);
            state = next;
            run = 0u;
        }
        run++;
    }
    atomicAdd(&counts[state], run);
    workgroupBarrier();
    let count = atomicLoad(&counts[index]);
    if count > 0u {
        atomicAdd(&new_answers[index], count);
    }
}
