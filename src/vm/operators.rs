//! The operators that take more than a line.

use std::f64::consts::{LN_10, PI};

use crate::compile::Function;
use crate::value::number::{floor, round, to_ten_places};

/// Scratch converts in this order, which rounds otherwise than `f64::to_radians`.
#[inline(always)]
fn radians(degrees: f64) -> f64 {
    degrees * PI / 180.0
}

#[inline(always)]
pub fn degrees(radians: f64) -> f64 {
    radians * 180.0 / PI
}

#[inline(always)]
pub fn math(function: Function, number: f64) -> f64 {
    match function {
        Function::Abs => number.abs(),
        Function::Floor => floor(number),
        Function::Ceiling => -floor(-number),
        Function::Round => round(number),
        Function::Sqrt => number.sqrt(),
        Function::Sin => to_ten_places(radians(number).sin()),
        Function::Cos => to_ten_places(radians(number).cos()),
        Function::Tan => match number % 360.0 {
            90.0 | -270.0 => f64::INFINITY,
            270.0 | -90.0 => f64::NEG_INFINITY,
            angle => to_ten_places(radians(angle).tan()),
        },
        Function::Asin => degrees(number.asin()),
        Function::Acos => degrees(number.acos()),
        Function::Atan => degrees(number.atan()),
        Function::Ln => number.ln(),
        Function::Log => number.ln() / LN_10,
        Function::Exp => number.exp(),
        Function::Exp10 => 10_f64.powf(number),
    }
}
