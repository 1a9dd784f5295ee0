//! Numbers by JavaScript's rules: reading, spelling, rounding and wrapping.

/// JavaScript's `Number(text)`, NaN where it is none.
pub fn parse(units: &[u16]) -> f64 {
    let units = trim(units);
    let Some(&first) = units.first() else { return 0.0 };
    if !matches!(u8::try_from(first), Ok(b'0'..=b'9' | b'+' | b'-' | b'.' | b'I')) {
        return f64::NAN;
    }
    if units.len() <= 15 && units.iter().all(|unit| (0x30..=0x39).contains(unit)) {
        return units.iter().fold(0, |sum, unit| sum * 10 + u64::from(unit - 0x30)) as f64;
    }
    let text = String::from_utf16_lossy(units);
    let radix = match text.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0o" | "0O") => 8,
        Some("0b" | "0B") => 2,
        _ => return parse_decimal(&text),
    };
    let digits = &text[2..];
    let add_digit = |sum: f64, digit: char| Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?));
    match digits.chars().try_fold(0.0, add_digit) {
        // Past 2^53 the running sum rounds at every digit; an integer rounds once.
        Some(sum) if !digits.is_empty() => u128::from_str_radix(digits, radix).map_or(sum, |whole| whole as f64),
        _ => f64::NAN,
    }
}

fn parse_decimal(text: &str) -> f64 {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    // Rust also reads "inf" and "nan", in any case.
    let readable = unsigned == "Infinity" || unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    if readable { text.parse().unwrap_or(f64::NAN) } else { f64::NAN }
}

/// The number whose spelling, without an exponent, is exactly `text`.
pub fn parse_plain(text: &str) -> Option<f64> {
    if !text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.')) {
        return None;
    }
    text.parse().ok().filter(|number| spell(*number, &mut ryu_js::Buffer::new()) == text)
}

pub fn spell(number: f64, buffer: &mut ryu_js::Buffer) -> &str {
    buffer.format(number)
}

pub(super) fn trim(units: &[u16]) -> &[u16] {
    let is_ink = |unit: &u16| !matches!(unit, 9..=13 | 0x20 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000 | 0xfeff);
    match (units.iter().position(is_ink), units.iter().rposition(is_ink)) {
        (Some(start), Some(end)) => &units[start..=end],
        _ => &[],
    }
}

/// `f64::floor`, which is a library call on processors that Rust builds for by default.
#[inline(always)]
pub fn floor(number: f64) -> f64 {
    // Adding 2^52 leaves no room for a fraction, so the sum itself is rounded.
    const NO_FRACTION: f64 = 4_503_599_627_370_496.0;
    let nearest = (number.abs() + NO_FRACTION - NO_FRACTION).copysign(number);
    if number.abs() < NO_FRACTION { nearest - f64::from(nearest > number) } else { number }
}

/// Rounds as the `round` block does.
///
/// Scratch quirk: halves go up, so -2.5 gives -2, and -0.2 gives -0, which
/// shows in `1 / round(-0.2)` (`Math.round`).
#[inline(always)]
pub fn round(number: f64) -> f64 {
    let below = floor(number);
    (below + f64::from(number - below >= 0.5)).copysign(number)
}

/// The `mod` block: the remainder has the sign of the divisor.
#[inline(always)]
pub fn modulo(number: f64, divisor: f64) -> f64 {
    let (whole, whole_divisor) = (number as i64, divisor as i64);
    // `%` on floats takes some hundred cycles.
    if whole > 0
        && whole_divisor > 0
        && whole as f64 == number
        && whole_divisor as f64 == divisor
        && (whole | whole_divisor) < 1 << 62
    {
        return (whole as u64 % whole_divisor as u64) as i64 as f64;
    }
    let remainder = number % divisor;
    if remainder / divisor < 0.0 { remainder + divisor } else { remainder }
}

/// Wraps into the whole numbers `low..=high`; a fraction may lie up to one above `high`.
#[inline]
pub fn wrap(number: f64, low: f64, high: f64) -> f64 {
    if (low..=high).contains(&number) {
        return number;
    }
    let range = high - low + 1.0;
    number - floor((number - low) / range) * range
}

/// JavaScript's `number | 0`.
pub fn to_int32(number: f64) -> i32 {
    if number.is_finite() { (number % 4_294_967_296.0) as i64 as i32 } else { 0 }
}

/// `Number(number.toFixed(10))`, with which Scratch tidies sines and cosines.
#[inline]
pub fn to_ten_places(number: f64) -> f64 {
    let scaled = number.abs() * 1e10;
    let whole = round(scaled);
    // Away from a tie the product's own rounding cannot change the result.
    if scaled < 1e12 && (scaled - whole).abs() < 0.499 {
        return if number < 0.0 { -(whole / 1e10) } else { whole / 1e10 };
    }
    ryu_js::Buffer::new().format_to_fixed(number, 10).parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> f64 {
        parse(&text.encode_utf16().collect::<Vec<_>>())
    }

    #[test]
    fn reads_what_javascript_reads() {
        let cases =
            [(" 12\u{a0}", 12.0), ("5.", 5.0), ("+.5e1", 5.0), ("0b101", 5.0), ("-Infinity", f64::NEG_INFINITY)];
        for (text, number) in cases {
            assert_eq!(read(text), number, "{text}");
        }
        for text in ["inf", "-inf", "INFINITY", "+nan", "0x", "-0x1", "0x+1", "1,5", "1e", ".", "１"] {
            assert!(read(text).is_nan(), "{text}");
        }
    }

    #[test]
    fn halves_round_up() {
        assert_eq!([round(2.5), round(-2.5), round(0.499_999_999_999_999_94)], [3.0, -2.0, 0.0]);
        assert!(round(-0.2).is_sign_negative());
    }

    #[test]
    fn remainder_takes_the_sign_of_the_divisor() {
        assert_eq!([modulo(7.0, 3.0), modulo(-7.0, 3.0), modulo(7.0, -3.0), modulo(7.5, 2.0)], [1.0, 2.0, -2.0, 1.5]);
        assert_eq!(modulo(2f64.powi(63), 10.0), 8.0);
    }
}
