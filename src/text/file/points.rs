//! What a test is worth.

use std::fmt;
use std::iter::Sum;

use super::declaration::Phrase;
use crate::model::diagnostic::{Diagnostic, excerpt};
use crate::model::limits;

/// Kept in hundredths, so that sums are exact. It is shown as a teacher writes it: `2`, `1.5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(u64);

impl Points {
    pub const ZERO: Points = Points(0);
    pub const ONE: Points = Points(100);

    pub fn as_number(self) -> f64 {
        self.0 as f64 / 100.0
    }

    pub(super) fn read(phrase: &Phrase) -> Result<Points, Diagnostic> {
        let points = phrase.number()?;
        let hundredths = (points * 100.0).round();
        if (0.0..=limits::TEST_POINTS).contains(&points) && hundredths / 100.0 == points {
            return Ok(Points(hundredths as u64));
        }
        let message = format!("a test cannot be worth `{}` points", excerpt(&phrase.text));
        Err(Diagnostic::error(phrase.span, message).hint(format!(
            "points go from 0 to {}, with at most two decimals",
            limits::TEST_POINTS
        )))
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Points>>(each: I) -> Points {
        Points(each.map(|points| points.0).sum())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_number().fmt(formatter)
    }
}
