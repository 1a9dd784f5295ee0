//! The operators that take more than a line.

use std::f64::consts::{LN_10, PI};

use crate::engine::compile::Function;
use crate::model::value::maths;
use crate::model::value::number::{floor, nearest, nearest_int, round, to_ten_places};

/// Scratch converts in this order, which rounds otherwise than `f64::to_radians`.
fn radians(degrees: f64) -> f64 {
    degrees * PI / 180.0
}

#[inline]
pub fn degrees(radians: f64) -> f64 {
    radians * 180.0 / PI
}

pub fn math(function: Function, number: f64) -> f64 {
    match function {
        Function::Abs => number.abs(),
        Function::Floor => floor(number),
        Function::Ceiling => -floor(-number),
        Function::Round => round(number),
        Function::Sqrt => number.sqrt(),
        Function::Sin => {
            quick_sine(number, 0).unwrap_or_else(|| to_ten_places(maths::sin(radians(number))))
        }
        Function::Cos => {
            quick_sine(number, 1).unwrap_or_else(|| to_ten_places(maths::cos(radians(number))))
        }
        Function::Tan => match number % 360.0 {
            90.0 | -270.0 => f64::INFINITY,
            270.0 | -90.0 => f64::NEG_INFINITY,
            angle => to_ten_places(maths::tan(radians(angle))),
        },
        Function::Asin => degrees(maths::asin(number)),
        Function::Acos => degrees(maths::acos(number)),
        Function::Atan => degrees(maths::atan(number)),
        Function::Ln => maths::ln(number),
        Function::Log => maths::ln(number) / LN_10,
        Function::Exp => maths::exp(number),
        Function::Exp10 => maths::exp10(number),
    }
}

/// The sine of an angle that is so many quarter turns further, to ten places. Those need only the
/// first terms of its series. None where the last place, or the sign of a zero, hangs on the rest.
#[inline(never)]
fn quick_sine(degrees: f64, quarters: i32) -> Option<f64> {
    // The inverse factorials: the odd ones for the sine, and the even ones for the cosine.
    const TERMS: [[f64; 8]; 2] = {
        let (mut terms, mut power, mut term) = ([[0.0; 8]; 2], 0, 1e10);
        while power < 16 {
            terms[1 - power % 2][power / 2] = if power % 4 < 2 { term } else { -term };
            power += 1;
            term /= power as f64;
        }
        terms
    };
    let turned = degrees * (1.0 / 90.0);
    let (angle, quarter) = (
        (degrees - nearest(turned) * 90.0) * (PI / 180.0),
        nearest_int(turned).wrapping_add(quarters),
    );
    let (terms, square) = (&TERMS[quarter as usize % 2], angle * angle);
    // In pairs, so that the products need not wait for one another.
    let (pair, fourth) = (
        |at: usize| terms[at] + terms[at + 1] * square,
        square * square,
    );
    let series = pair(0) + pair(2) * fourth + (pair(4) + pair(6) * fourth) * (fourth * fourth);
    let scaled = series * [angle, 1.0, -angle, -1.0][quarter as usize % 4];
    let whole = nearest(scaled);
    (degrees.abs() < 20_000.0 && whole != 0.0 && (scaled - whole).abs() < 0.498)
        .then(|| whole / 1e10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_sines_have_the_bits_of_the_plain_ones() {
        let wholes = (-1000..1000).map(f64::from);
        for angle in wholes
            .chain((-500_000..500_000).map(|step| f64::from(step) * 0.043_217))
            .chain([-0.0, 1e-9, 1e300])
        {
            let plain = [maths::sin(radians(angle)), maths::cos(radians(angle))]
                .map(|it| to_ten_places(it).to_bits());
            assert_eq!(
                [Function::Sin, Function::Cos].map(|it| math(it, angle).to_bits()),
                plain,
                "{angle}"
            );
        }
    }
}
