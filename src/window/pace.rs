//! The play loop of every window, which keeps a run at its frames a second, by the window's clock.

use std::time::Duration;

use crate::engine::vm::FRAMES_PER_SECOND;
use crate::host::cancel;
use crate::replay::cancel::Cancel;

/// A frame can take a minute, and the window must answer meanwhile.
const LONGEST_WITHOUT_REDRAW: Duration = Duration::from_millis(50);
/// A step that the user asked for is left unfinished after this long.
pub const LONGEST_STEP: Duration = Duration::from_secs(3);

/// A window that plays a run.
pub trait Play {
    fn pace(&mut self) -> &mut Pace;

    /// Times the usual rate. None while the run stands still.
    fn speed(&self) -> Option<f64>;

    /// Sends the user's input, and runs the next frame or the rest of this one.
    fn play_frame(&mut self, cancel: Cancel) -> Played;

    /// Runs the frames that are due at this redraw.
    fn play(&mut self, context: &egui::Context) {
        let Some(speed) = self.speed() else {
            return;
        };
        let cancel = cancel::after(LONGEST_WITHOUT_REDRAW);
        for _ in 0..self.pace().frames_due(context, speed) {
            match self.play_frame(cancel.clone()) {
                Played::Whole => {}
                Played::Part => return context.request_repaint(),
                Played::Halted => return,
            }
        }
    }
}

/// How much of a frame a window has played.
pub enum Played {
    Whole,
    /// It was cancelled, and goes on after a redraw.
    Part,
    /// The run has come to a breakpoint, a fault or its last frame.
    Halted,
}

/// When the next frame is due, in the window's seconds. None while the run stands still.
#[derive(Default)]
pub struct Pace(Option<f64>);

impl Pace {
    /// A slow redraw is made up for by running this many frames at most; time lost beyond that
    /// stays lost.
    const MOST_AT_ONCE: f64 = 4.0;

    /// How many frames to run now, at `speed` times the usual rate. It also asks for the next
    /// redraw.
    fn frames_due(&mut self, context: &egui::Context, speed: f64) -> u32 {
        let now = context.input(|input| input.time);
        let period = 1.0 / (FRAMES_PER_SECOND as f64 * speed);
        let due = self
            .0
            .unwrap_or(now)
            .clamp(now - (Self::MOST_AT_ONCE - 1.0) * period, now + period);
        // A wake-up that is a hair early still counts, or it would cost a second redraw.
        let frames = ((now + 0.002 - due) / period + 1.0).floor().max(0.0);
        let next = *self.0.insert(due + frames * period);
        context.request_repaint_after(Duration::from_secs_f64((next - now).max(0.0)));
        frames as u32
    }

    pub fn halt(&mut self) {
        self.0 = None;
    }
}
