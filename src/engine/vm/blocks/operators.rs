//! The operators that take more than a line.

use std::f64::consts::{LN_10, PI};

use crate::engine::compile::Function;
use crate::model::value::maths;
use crate::model::value::number::{floor, round, to_ten_places};

/// Scratch converts in this order, which rounds otherwise than `f64::to_radians`.
fn radians(degrees: f64) -> f64 {
    degrees * PI / 180.0
}

#[inline]
pub fn degrees(radians: f64) -> f64 {
    radians * 180.0 / PI
}

#[inline]
pub fn math(function: Function, number: f64) -> f64 {
    match function {
        Function::Abs => number.abs(),
        Function::Floor => floor(number),
        Function::Ceiling => -floor(-number),
        Function::Round => round(number),
        Function::Sqrt => number.sqrt(),
        Function::Sin => to_ten_places(maths::sin(radians(number))),
        Function::Cos => to_ten_places(maths::cos(radians(number))),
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
