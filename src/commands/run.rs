//! `greenflag run`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::summary::{Ending, summary};
use super::{Conditions, Failure, Opening, mistake, tell};
use crate::check::{Depth, Review};
use crate::engine::compile::Purpose;
use crate::engine::vm::FRAMES_PER_SECOND;
use crate::host::files::{Output, protect};
use crate::host::interrupt;
use crate::host::session::{Destination, Plan, Session, SessionError, Traced};
use crate::model::diagnostic::Diagnostic;
use crate::open::Loaded;

/// Play a project, in a window or without one
#[derive(Args)]
#[command(
    after_help = "Examples:\n  greenflag run projects/platformer.sb-text\n  greenflag run game.sb3 --headless --frames 300 --screenshot end.png"
)]
pub struct Run {
    /// A .sb-text or .sb3 project
    file: PathBuf,
    /// Run without a window, as fast as it goes
    #[arg(long)]
    headless: bool,
    /// End after this many frames, 30 to a second
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    #[command(flatten)]
    conditions: Conditions,
    /// Write the state after each frame as JSON lines; `-` is standard output
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Keep only the trace's last line
    #[arg(long)]
    trace_last: bool,
    /// Save the last frame as a picture
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// Save the run as an animation
    #[arg(long, value_name = "GIF")]
    record: Option<PathBuf>,
    /// Save what you do in the window, for --input to replay
    #[arg(long, value_name = "FILE", conflicts_with = "headless")]
    record_input: Option<PathBuf>,
    #[command(flatten)]
    opening: Opening,
}

impl Run {
    pub(super) fn run(self) -> Result<ExitCode, Failure> {
        let (loaded, review) = self.opening.open_reviewed(&self.file, Purpose::Running)?;
        let plan = self.plan(&loaded)?;
        if !self.headless {
            let played = self.play(&loaded, &review, &plan);
            super::name_stand_ins(&loaded);
            match played? {
                None => return Ok(ExitCode::SUCCESS),
                // A recording of no play at all must not replace a real one.
                Some(why) if plan.record_input.is_some() => {
                    return Err(Failure::Other(format!(
                        "{why}, so there is no play to record"
                    )));
                }
                Some(why) => tell(&format!("note: {why}, so this runs headless\n")),
            }
        }
        let outcome = headless(&loaded, plan);
        super::name_stand_ins(&loaded);
        // By now the run has drawn most of the costumes that its questions about colours bear on.
        if !interrupt::is_pending() {
            tell(&review.colors(Depth::Quick));
        }
        outcome
    }

    fn plan(&self, loaded: &Loaded) -> Result<Plan, Failure> {
        let trace_file = self.trace.clone().filter(|path| path.as_os_str() != "-");
        let written = [
            (Output::Trace, trace_file.as_deref()),
            (Output::Screenshot, self.screenshot.as_deref()),
            (Output::Animation, self.record.as_deref()),
            (Output::Recording, self.record_input.as_deref()),
        ];
        protect(loaded.files.iter().chain(&self.conditions.input), written)?;
        if written.iter().any(|(_, path)| path.is_some()) {
            interrupt::catch();
        }
        let traced = if self.trace_last {
            Traced::LastFrame
        } else {
            Traced::EveryFrame
        };
        Ok(Plan {
            seed: self.conditions.seed,
            input: self.conditions.recording()?,
            frames: self.frames,
            trace: (self.trace.is_some() || self.trace_last).then(|| {
                (
                    trace_file.map_or(Destination::StandardOutput, Destination::File),
                    traced,
                )
            }),
            screenshot: self.screenshot.clone(),
            gif: self.record.clone(),
            record_input: self.record_input.clone(),
        })
    }

    /// Plays in a window, or says why there is none.
    #[cfg(feature = "window")]
    fn play(
        &self,
        loaded: &Loaded,
        review: &Review,
        plan: &Plan,
    ) -> Result<Option<String>, Failure> {
        use crate::window::{Display, Player, Watch};
        let display = match Display::connect() {
            Ok(display) => display,
            Err(why) => return Ok(Some(why)),
        };
        let watch = Watch::new(
            &self.file,
            self.opening.options(),
            Purpose::Running,
            loaded,
            review.clone(),
            tell,
        );
        let player = Player::new(
            Session::start(loaded.playable.clone(), plan.clone())?,
            watch,
        );
        display
            .play(&loaded.source.name, player)
            .map_err(Failure::Other)?;
        Ok(None)
    }

    #[cfg(not(feature = "window"))]
    fn play(&self, _: &Loaded, _: &Review, _: &Plan) -> Result<Option<String>, Failure> {
        Ok(Some("this greenflag is built without a window".to_owned()))
    }
}

fn headless(loaded: &Loaded, plan: Plan) -> Result<ExitCode, Failure> {
    const MINUTE: u64 = 60 * FRAMES_PER_SECOND;
    let open_ended = plan.frames.is_none();
    let mut session = Session::start(loaded.playable.clone(), plan)?;
    let ending = loop {
        let frame = session.machine.frame();
        if session.has_run_its_frames() {
            break Ending::Frames;
        } else if interrupt::is_pending() {
            break Ending::Interrupted;
        } else if open_ended && frame > 0 && !session.has_input_left() {
            // A recording that lasts longer than the minute is played to its end.
            if session.machine.is_at_rest() {
                break Ending::AtRest;
            } else if frame >= MINUTE {
                break Ending::Minute;
            }
        }
        match session.step(interrupt::is_pending) {
            Ok(_) => {}
            Err(SessionError::File(error)) => return Err(error.into()),
            Err(SessionError::Fault(fault)) => {
                session.finish()?;
                return Err(mistake(
                    &loaded.source,
                    Diagnostic::error(fault.span, format!("in frame {}, {fault}", frame + 1)),
                ));
            }
        }
    };
    session.finish()?;
    tell(&summary(&session.machine, ending));
    Ok(if ending == Ending::Interrupted {
        ExitCode::from(interrupt::exit_status())
    } else {
        ExitCode::SUCCESS
    })
}
