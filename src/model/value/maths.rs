//! Sines, logarithms, powers and their kin, with the same bits on every machine.
//!
//! The methods of `f64` call the system's maths library, whose last bit changes with the system and
//! the processor, so `clippy.toml` bans them. These give the number that is nearest to the exact
//! result, which leaves nothing to differ. `sqrt`, `floor` and arithmetic are exact everywhere, and
//! need no twin here.

pub use pxfm::{
    f_acos as acos, f_asin as asin, f_atan as atan, f_atan2 as atan2, f_cos as cos, f_exp as exp,
    f_exp2 as exp2, f_exp10 as exp10, f_hypot as hypot, f_log as ln, f_log2 as log2, f_pow as pow,
    f_sin as sin, f_sincos as sin_cos, f_tan as tan,
};

/// The same for `f32`.
pub mod single {
    pub use pxfm::{
        f_exp2f as exp2, f_expf as exp, f_hypotf as hypot, f_powf as pow, f_sincosf as sin_cos,
        f_sinf as sin,
    };
}
