//! The integration tests, as one program so that they are linked once.

mod audio;
mod cases;
mod command_line;
mod conversion;
mod examples;
mod layers;
mod mistakes;
mod notation;
mod pictures;
mod support;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
