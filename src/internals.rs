//! The inside of the crate, for its own tests, benchmarks and fuzzers. Any of it may change.

pub mod check {
    pub use crate::check::*;
}
pub mod compare {
    pub use crate::compare::*;
}
pub mod debugger {
    pub use crate::debugger::*;
}
pub mod diff {
    pub use crate::diff::*;
}
pub mod engine {
    pub use crate::engine::*;
}
pub mod explore {
    pub use crate::explore::*;
}
pub mod host {
    pub use crate::host::*;
}
pub mod lesson {
    pub use crate::lesson::*;
}
pub mod marking {
    pub use crate::marking::*;
}
pub mod model {
    pub use crate::model::*;
}
pub mod open {
    pub use crate::open::*;
}
pub mod output {
    pub use crate::output::*;
}
pub mod replay {
    pub use crate::replay::*;
}
pub mod sb3 {
    pub use crate::sb3::*;
}
pub mod testing {
    pub use crate::testing::*;
}
pub mod text {
    pub use crate::text::*;
}
#[cfg(feature = "window")]
pub mod window {
    pub use crate::window::*;
}
