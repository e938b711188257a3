// Each workgroup leaves five words: how many values it has, the opposite of their lowest rank, their highest rank, and
// their total. That is a float; or for integers, the sums of the low and of the high halves of their ranks.

var<workgroup> words: array<atomic<u32>, 5>;
var<workgroup> totals: array<f32, 256>;

// It rises as the value does.
fn rank_of(word: u32) -> u32 {
    if $IS_FLOAT {
        return key_of_a_float(word);
    }
    return word - $LOWu;
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let x = i32(256u * group.x + index);
    let top = top_row() + $ROWS * i32(group.y);
    var count = 0u;
    var extremes = vec2(0u);
    var halves = vec2(0u);
    var total = 0.0f;
    for (var y = top; y < top + $ROWS && is_inside(vec2(x, y), 0); y++) {
        let word = load_$PLANE(vec2(x, y));
        if ($COUNTS_WATER || is_land(vec2(x, y))) && !($IS_FLOAT && is_missing(word)) {
            let rank = rank_of(word);
            count++;
            extremes = max(extremes, vec2(~rank, rank));
            halves += vec2(rank & 0xffffu, rank >> 16u);
            total += bitcast<f32>(word);
        }
    }
    atomicAdd(&words[0], count);
    atomicMax(&words[1], extremes.x);
    atomicMax(&words[2], extremes.y);
    atomicAdd(&words[3], halves.x);
    atomicAdd(&words[4], halves.y);
    totals[index] = total;
    workgroupBarrier();
    for (var half = 128u; $IS_FLOAT && half > 0u; half /= 2u) {
        if index < half {
            totals[index] += totals[index + half];
        }
        workgroupBarrier();
    }
    if index < 5u {
        let word = select(atomicLoad(&words[index]), bitcast<u32>(totals[0]), $IS_FLOAT && index == 3u);
        let part = u32(top / $ROWS * ((WIDTH + 255) / 256)) + group.x;
        atomicStore(&new_answers[5u * part + index], word);
    }
}
