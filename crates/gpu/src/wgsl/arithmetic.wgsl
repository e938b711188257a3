// The operations that WGSL lacks, or defines otherwise than a rule does.

fn from_bits(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}

fn quotient(a: i32, b: i32) -> i32 {
    return select(a / b, 0, b == 0);
}

// Vulkan leaves `%` of negative numbers undefined.
fn remainder(a: i32, b: i32) -> i32 {
    return select(a - a / b * b, 0, b == 0);
}

fn modulo(a: i32, b: i32) -> i32 {
    let rest = remainder(a, b);
    return select(rest, rest + abs(b), rest < 0);
}

// A negative exponent gives 0.
fn power(base: u32, exponent: i32) -> u32 {
    var result = u32(exponent >= 0);
    var square = base;
    for (var left = max(exponent, 0); left > 0; left /= 2) {
        result *= select(1u, square, (left & 1) == 1);
        square *= square;
    }
    return result;
}

// To the left, or by a negative amount to the right.
fn shifted(value: u32, amount: i32, is_signed: bool) -> u32 {
    let distance = u32(abs(clamp(amount, -32, 32)));
    let with_sign = u32(i32(value) >> min(distance, 31u));
    let without = select(select(value >> distance, value << distance, amount > 0), 0u, distance == 32u);
    return select(without, with_sign, is_signed && amount < 0);
}

fn clamped_integer(x: f32) -> i32 {
    return select(i32(x), 0x7fffffff, x >= 2147483648.0);
}

// The low bits of the integer of 64 that a float becomes.
fn low_bits(x: f32) -> u32 {
    let size = trunc(min(abs(x), 0x1p63f));
    let low = u32(size - floor(size * 0x1p-32f) * 0x1p32f);
    return select(select(low, 0u - low, x < 0.0), 0xffffffffu, x >= 0x1p63f);
}

// The draws for which a chance comes true.
fn threshold(probability: f32) -> u32 {
    let draws = clamp(probability, 0.0, 1.0) * 0x1p31f;
    return u32(draws) + u32(draws - trunc(draws) >= 0.5);
}

// Halves go away from 0.
fn rounded(x: f32) -> f32 {
    let whole = trunc(x);
    return select(whole, whole + sign(x), abs(x - whole) >= 0.5);
}

fn float_remainder(x: f32, y: f32) -> f32 {
    return x - trunc(x / y) * y;
}

fn float_modulo(x: f32, y: f32) -> f32 {
    let rest = float_remainder(x, y);
    return select(rest, rest + abs(y), rest < 0.0);
}

fn float_power(x: f32, y: f32) -> f32 {
    if y == 0.0 {
        return 1.0;
    }
    let size = select(pow(abs(x), y), from_bits(select(0u, 0x7f800000u, y < 0.0)), x == 0.0);
    let of_negative = select(from_bits(0x7fc00000u), select(size, -size, fract(0.5 * y) != 0.0), y == trunc(y));
    return select(size, of_negative, x < 0.0);
}

fn angle(y: f32, x: f32) -> f32 {
    return select(atan2(y, x), 0.0, y == 0.0 && x == 0.0);
}

// Abramowitz and Stegun's 7.1.26, which is within 1.5e-7.
fn erf(x: f32) -> f32 {
    let t = 1.0 / (1.0 + 0.3275911 * abs(x));
    let series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
    return sign(x) * (1.0 - series * exp(-x * x));
}

// As Rhai compares, to within a rounding error of 64 bits. Floats of 32 come that near only to 0.
fn is_about(x: f32, y: f32) -> bool {
    return x == y || ((x == 0.0 || y == 0.0) && abs(x - y) <= 0x1p-52f);
}
