//! One suite for every target: each operation against plain Rust, and random programs against the interpreter.

use crate::Lane::*;
use crate::*;
use fastrand::Rng;

const INTEGERS: [Lane; 8] = [U8, I8, U16, I16, U32, I32, U64, I64];
const FLOATS: [Lane; 2] = [F32, F64];

fn place(stream: u16, vectors: u8) -> Place {
    Place { stream, vectors, ..Place::default() }
}

/// What each target stores in the last stream, which is `step` times as long as a row of `length` bytes.
fn on_each_target(program: &Program, inputs: &[&[u8]], length: usize, step: usize) -> Vec<(Target, Vec<u8>)> {
    let run = |target: Target| {
        let mut stored = vec![0; step * length.next_multiple_of(LONGEST_VECTOR)];
        let mut streams = Vec::from_iter(inputs.iter().map(|input| Stream::read(input, 0, 0)));
        streams.push(Stream::write(&mut stored, 0, 0));
        Routine::new(target, program.clone()).run(&mut Workspace::default(), &mut streams, length, 1);
        stored.truncate(step * length);
        (target, stored)
    };
    Target::available().into_iter().map(run).collect()
}

fn to_bytes(lane: Lane, lanes: &[u64]) -> Vec<u8> {
    lanes.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(lane.bytes())).collect()
}

fn from_bytes(lane: Lane, bytes: &[u8]) -> Vec<u64> {
    bytes.chunks(lane.bytes()).map(|bytes| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))).collect()
}

fn integer(lane: Lane, bits: u64) -> i128 {
    let spare = 64 - 8 * lane.bytes();
    if lane.is_signed() { ((bits << spare) as i64 >> spare).into() } else { (bits << spare >> spare).into() }
}

fn float(lane: Lane, bits: u64) -> f64 {
    if lane == F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
}

fn float_bits(lane: Lane, value: f64) -> u64 {
    if lane == F32 { (value as f32).to_bits().into() } else { value.to_bits() }
}

fn random_lane(random: &mut Rng, lane: Lane) -> u64 {
    if lane.is_float() {
        let values = [0.0, -0.0, 1.0, 2.5, -2.5, f64::INFINITY, f64::NAN, 1e3 * (random.f64() - 0.5), random.f64()];
        return float_bits(lane, values[random.usize(..values.len())]);
    }
    [0, 1, u64::MAX, 1 << (8 * lane.bytes() - 1), random.u64(..), random.u64(..)][random.usize(..6)]
}

/// `expected` gives a lane's bits, or `None` where any will do.
fn check(opcode: Opcode, lane: Lane, expected: impl Fn(u64, u64) -> Option<u64>) {
    let random = &mut Rng::with_seed(1);
    let [a, b] = [(); 2].map(|()| Vec::from_iter((0..640).map(|_| random_lane(random, lane))));
    let mut builder = Builder::new(1, 1);
    let [first, second, last] = [(); 3].map(|()| place(builder.stream(1), 0));
    let operands = [builder.load(first), builder.load(second)];
    let result = builder.apply(opcode, lane, &operands[..opcode.arity()]);
    builder.store(last, result);
    let inputs = [&to_bytes(lane, &a)[..], &to_bytes(lane, &b)];
    let gives_floats = lane.is_float() && !matches!(opcode, Opcode::Equal | Opcode::Less | Opcode::AtMost);
    for (target, stored) in on_each_target(&builder.finish(), &inputs, inputs[0].len(), 1) {
        for ((&a, &b), got) in a.iter().zip(&b).zip(from_bytes(lane, &stored)) {
            let Some(wanted) = expected(a, b) else { continue };
            let are_nan = gives_floats && float(lane, got).is_nan() && float(lane, wanted).is_nan();
            assert!(
                are_nan || lane.repeat(got) == lane.repeat(wanted),
                "{opcode:?} {lane:?} of {a:x}, {b:x} on {target}"
            );
        }
    }
}

#[test]
fn this_machine_has_a_target_that_makes_code() {
    let targets = Target::available();
    println!("The targets here are {targets:?}");
    assert_eq!(targets.last(), Some(&Target::Interpreter));
    assert!(targets.len() > 1, "only the interpreter is tested here");
}

#[test]
fn operations_on_integers_wrap() {
    for lane in INTEGERS {
        let check = |opcode, function: &dyn Fn(i128, i128) -> i128| {
            check(opcode, lane, |a, b| Some(function(integer(lane, a), integer(lane, b)) as u64));
        };
        check(Opcode::Add, &|a, b| a + b);
        check(Opcode::Subtract, &|a, b| a - b);
        check(Opcode::Multiply, &i128::wrapping_mul);
        check(Opcode::Min, &i128::min);
        check(Opcode::Max, &i128::max);
        check(Opcode::And, &|a, b| a & b);
        check(Opcode::Or, &|a, b| a | b);
        check(Opcode::Xor, &|a, b| a ^ b);
        check(Opcode::AndNot, &|a, b| !a & b);
        check(Opcode::Equal, &|a, b| -i128::from(a == b));
        check(Opcode::Less, &|a, b| -i128::from(a < b));
        check(Opcode::Mark, &|a, _| a);
        for by in [1, 3, 8 * lane.bytes() as u8 - 1] {
            check(Opcode::ShiftLeft(by), &|a, _| a << by);
            check(Opcode::ShiftRight(by), &|a, _| a >> by);
        }
    }
    check(Opcode::MultiplyHigh, U16, |a, b| Some(((a & 0xffff) * (b & 0xffff)) >> 16));
}

#[test]
fn operations_on_floats_round_as_ieee_754_says() {
    for lane in FLOATS {
        let compare = |opcode, holds: fn(&f64, &f64) -> bool| {
            check(opcode, lane, |a, b| Some(u64::from(holds(&float(lane, a), &float(lane, b))).wrapping_neg()));
        };
        let check = |opcode, function: fn(f64, f64) -> f64| {
            check(opcode, lane, |a, b| Some(float_bits(lane, function(float(lane, a), float(lane, b)))));
        };
        check(Opcode::Add, |a, b| a + b);
        check(Opcode::Subtract, |a, b| a - b);
        check(Opcode::Multiply, |a, b| a * b);
        check(Opcode::Divide, |a, b| a / b);
        check(Opcode::Min, |a, b| if a < b { a } else { b });
        check(Opcode::Max, |a, b| if a > b { a } else { b });
        check(Opcode::Sqrt, |a, _| a.sqrt());
        check(Opcode::Floor, |a, _| a.floor());
        check(Opcode::Ceiling, |a, _| a.ceil());
        check(Opcode::Truncate, |a, _| a.trunc());
        compare(Opcode::Equal, f64::eq);
        compare(Opcode::Less, f64::lt);
        compare(Opcode::AtMost, f64::le);
    }
    check(Opcode::ToFloat, I32, |a, _| Some((a as i32 as f32).to_bits().into()));
    check(Opcode::ToInteger, F32, |a, _| float(F32, a).is_finite().then(|| float(F32, a) as i32 as u64));
}

#[test]
fn zipping_and_narrowing_keep_the_order_of_cells() {
    for (lane, length) in INTEGERS[..6].iter().flat_map(|&lane| [16, 48, 64, 528].map(|length| (lane, length))) {
        let bytes = Vec::from_iter((0..1200).map(|i| (i * 7 + i / 9) as u8));
        let wide = Lane::integer(2 * lane.bytes(), lane.is_signed());
        let widened = Vec::from_iter(from_bytes(lane, &bytes).into_iter().map(|bits| integer(lane, bits) as u64));
        let widened = to_bytes(wide, &widened);

        let mut builder = Builder::new(1, 1);
        let [from, to] = [1, 2].map(|step| builder.stream(step));
        let narrow = builder.load(place(from, 0));
        let zero = builder.constant(lane, 0);
        let sign = builder.apply(Opcode::Less, lane, &[narrow, zero]);
        for half in 0..2 {
            let zipped = builder.apply(Opcode::Zip { half }, lane, &[narrow, sign]);
            builder.store(place(to, half), zipped);
        }
        for (target, stored) in on_each_target(&builder.finish(), &[&bytes], length, 2) {
            assert_eq!(stored, widened[..2 * length], "{lane:?} on {target}");
        }

        let mut builder = Builder::new(1, 1);
        let [from, to] = [2, 1].map(|step| builder.stream(step));
        let halves = [0, 1].map(|half| builder.load(place(from, half)));
        let narrow = builder.apply(Opcode::Narrow, lane, &halves);
        builder.store(place(to, 0), narrow);
        for (target, stored) in on_each_target(&builder.finish(), &[&widened], length, 1) {
            assert_eq!(stored, bytes[..length], "{lane:?} on {target}");
        }
    }
}

#[test]
fn columns_gather_their_own_entries_and_never_past_the_end() {
    let entries = Vec::from_iter((0..600u32).flat_map(|i| (i * i % 251).to_le_bytes()));
    for has_a_wide_stream in [false, true] {
        let mut builder = Builder::new(1, 1);
        let [table, _, to] = [0, 1 + usize::from(has_a_wide_stream), 1].map(|step| builder.stream(step));
        let parts = [0, 1, 2, 3].map(|part| {
            let column = builder.apply(Opcode::Column(part), U32, &[]);
            builder.apply(Opcode::Gather { stream: table, scale: 4 }, U32, &[column])
        });
        let halves = [&parts[..2], &parts[2..]].map(|pair| builder.apply(Opcode::Narrow, U16, pair));
        let bytes = builder.apply(Opcode::Narrow, U8, &halves);
        builder.store(place(to, 0), bytes);
        for (target, stored) in on_each_target(&builder.finish(), &[&entries, &entries], 700, 1) {
            assert_eq!(stored, Vec::from_iter((0..700).map(|i| entries[4 * i.min(599)])), "{target}");
        }
    }
}

#[test]
fn tables_of_every_length_are_looked_up() {
    let random = &mut Rng::with_seed(1);
    for len in 1..=256 {
        let table = Vec::from_iter((0..len).map(|i| if len % 3 == 0 { (i / 40) as u8 } else { random.u8(..) }));
        let indices = Vec::from_iter((0..256).map(|i| (i % len) as u8));
        let mut builder = Builder::new(1, 1);
        let [from, to] = [(); 2].map(|()| place(builder.stream(1), 0));
        let index = builder.load(from);
        let entry = builder.look_up(&table, index);
        builder.store(to, entry);
        for (target, stored) in on_each_target(&builder.finish(), &[&indices], 256, 1) {
            assert_eq!(stored, Vec::from_iter((0..256).map(|i| table[i % len])), "{len} on {target}");
        }
    }
}

/// Any bytes are good operands for these.
fn random_value(
    random: &mut Rng,
    builder: &mut Builder,
    loaded: &[Value],
    shared: &mut Vec<Value>,
    size: usize,
) -> Value {
    use Opcode::*;
    if size == 0 {
        let constant = builder.constant(U8, random.u64(..20));
        let choices = [loaded[random.usize(..loaded.len())], shared[random.usize(..shared.len())], constant];
        return choices[random.usize(..3)];
    }
    let lane = INTEGERS[random.usize(..8)];
    let first_size = random.usize(..size);
    let [a, b] = [first_size, size - 1 - first_size].map(|size| random_value(random, builder, loaded, shared, size));
    let compared = [(); 2].map(|()| loaded[random.usize(..loaded.len())]);
    let comparison = [Equal, Less][random.usize(..2)];
    let mask = builder.apply(comparison, lane, &compared);
    let value = match random.usize(..5) {
        0 => builder.apply(Select, lane, &[mask, a, b]),
        1 => {
            let gated = builder.apply([And, Or, AndNot][random.usize(..3)], lane, &[mask, a]);
            let counted = builder.apply(Subtract, lane, &[b, mask]);
            builder.apply(Add, lane, &[gated, counted])
        }
        _ => builder.apply([Add, Subtract, Multiply, Xor, Xor, And, Or, Max][random.usize(..8)], lane, &[a, b]),
    };
    shared.extend((random.usize(..4) == 0).then_some(value));
    value
}

/// They have more streams than there are pointers, more waiting values than registers, calls, and regions to skip.
#[test]
fn crowded_programs_give_what_the_interpreter_gives_without_skipping() {
    const PITCH: usize = 4096 + 192;
    let mut regions = 0;
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let height = 1 + random.usize(..2);
        let mut builder = Builder::new(height, 1);
        let steps = Vec::from_iter((0..random.usize(1..20)).map(|_| usize::from(random.usize(..5) > 0)));
        let load = |&step: &usize| {
            let place =
                Place { stream: builder.stream(step), row: random.i16(-1..2), vectors: 0, bytes: random.i32(-9..9) };
            builder.apply(if step == 0 { Opcode::Splat(place) } else { Opcode::Load(place) }, Bit, &[])
        };
        let loaded = Vec::from_iter(steps.iter().map(load));
        let mut shared = loaded.clone();
        let stream = builder.stream(1);
        for row in 0..height as i16 {
            let size = random.usize(..300);
            let value = random_value(random, &mut builder, &loaded, &mut shared, size);
            builder.store(Place { stream, row, ..Place::default() }, value);
        }
        let program = builder.finish();
        regions += schedule::schedule(&program, 0).iter().filter(|step| matches!(step, schedule::Step::Leave)).count();

        // Long stretches of zeros make masks that are all the same.
        let mut sparse = |_| Vec::from_iter((0..7 * PITCH).map(|_| if random.u8(..) == 0 { random.u8(..) } else { 0 }));
        let inputs = Vec::from_iter(steps.iter().map(&mut sparse));
        let length = random.usize(1..600);
        let run = |routine: Routine| {
            let mut stored = vec![0; 4 * PITCH];
            let mut streams = Vec::from_iter(inputs.iter().map(|input| Stream::read(input, PITCH + 9, PITCH)));
            streams.push(Stream::write(&mut stored, 0, PITCH));
            routine.run(&mut Workspace::default(), &mut streams, length, 4);
            drop(streams);
            Vec::from_iter(stored.chunks(PITCH).map(|row| row[..length].to_vec()))
        };
        let expected = run(Routine::without_skipping(&program));
        for target in Target::available() {
            assert!(run(Routine::new(target, program.clone())) == expected, "seed {seed} on {target}:\n{program}");
        }
    }
    assert!(regions > 300, "only {regions} regions were tried");
}

#[test]
fn a_call_is_made_for_each_lane_and_keeps_the_values_around_it() {
    let mut builder = Builder::new(1, 1);
    let [from, to] = [(); 2].map(|()| place(builder.stream(1), 0));
    let loaded = builder.load(from);
    let function = Function { name: "thrice".into(), lane: U32, apply: Box::new(|a, b| 2 * a + b) };
    let called = builder.call(function, [loaded, loaded]);
    let sum = builder.apply(Opcode::Add, U32, &[called, loaded]);
    builder.store(to, sum);
    let multiples = |factor: u64| to_bytes(U32, &Vec::from_iter((0..32).map(|i| factor * i)));
    for (target, stored) in on_each_target(&builder.finish(), &[&multiples(1)], 128, 1) {
        assert_eq!(stored, multiples(4), "{target}");
    }
}

#[test]
fn a_mark_in_a_region_is_reached_only_where_some_lane_needs_it() {
    let mut builder = Builder::new(1, 1);
    let [from, to] = [(); 2].map(|()| place(builder.stream(1), 0));
    let mask = builder.load(from);
    let marked = builder.apply(Opcode::Mark, U8, &[mask]);
    let costly = (0..60).fold(marked, |sum, _| builder.apply(Opcode::Add, U8, &[sum, mask]));
    let gated = builder.apply(Opcode::And, U8, &[mask, costly]);
    builder.store(to, gated);
    let program = builder.finish();
    for target in Target::available() {
        let routine = Routine::new(target, program.clone());
        let is_marked = |last: u8| {
            let masks = [&[0; 127][..], &[last]].concat();
            routine.run(
                &mut Workspace::default(),
                &mut [Stream::read(&masks, 0, 0), Stream::write(&mut [0; 128], 0, 0)],
                128,
                1,
            )
        };
        assert_eq!([0, u8::MAX].map(is_marked), [false, true], "{target}");
    }
}

#[test]
#[cfg(panic = "unwind")]
fn a_stream_that_is_one_byte_short_is_refused() {
    let mut builder = Builder::new(1, 1);
    let [from, to] = [(); 2].map(|()| builder.stream(1));
    let loaded = builder.load(Place { stream: from, row: 1, vectors: 0, bytes: 1 });
    builder.store(place(to, 0), loaded);
    let program = builder.finish();
    for target in Target::available() {
        let runs_along = |len: usize| {
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                let mut stored = [0; 128];
                let streams = &mut [Stream::read(&[0; 999][..len], 0, 100), Stream::write(&mut stored, 0, 64)];
                Routine::new(target, program.clone()).run(&mut Workspace::default(), streams, 64, 2)
            }))
        };
        assert_eq!([265, 264].map(|len| runs_along(len).is_ok()), [true, false], "{target}");
    }
}
