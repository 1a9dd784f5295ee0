//! The operators that take more than a line.

use std::f64::consts::{LN_10, PI};

use super::chance::Chance;
use crate::compile::Function;
use crate::value::Value;
use crate::value::number::{floor, round, to_ten_places};

/// Scratch converts in this order, which rounds otherwise than `f64::to_radians`.
#[inline(always)]
pub fn radians(degrees: f64) -> f64 {
    degrees * PI / 180.0
}

#[inline(always)]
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

/// `pick random`: whole numbers if both ends look whole. Equal ends draw nothing.
pub fn random(from: &Value, to: &Value, chance: &mut Chance) -> f64 {
    let (a, b) = (from.to_number(), to.to_number());
    let (low, high) = if a <= b { (a, b) } else { (b, a) };
    if low == high {
        low
    } else if from.looks_whole() && to.looks_whole() {
        low + floor(chance.draw() * (high + 1.0 - low))
    } else {
        chance.draw() * (high - low) + low
    }
}
