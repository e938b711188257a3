// Counts the cells in each of 256 bins. A thread goes down a column, and hands in each run of one bin.

var<workgroup> counts: array<atomic<u32>, NO_BIN + 1>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) thread: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let x = i32(thread.x);
    let top = top_row() + $ROWS * i32(thread.y);
    var bin = 0u;
    var run = 0u;
    for (var y = top; y < top + $ROWS && is_inside(vec2(x, y), 0); y++) {
        let place = vec2(x, y);
        let next = $BIN;
        if next != bin {
            atomicAdd(&counts[bin], run);
            bin = next;
            run = 0u;
        }
        run++;
    }
    atomicAdd(&counts[bin], run);
    workgroupBarrier();
    let count = atomicLoad(&counts[index]);
    if count > 0u {
        atomicAdd(&new_answers[index], count);
    }
}
