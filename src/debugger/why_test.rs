//! What `why` says where a test has a hand in a value: of the reporters that only a test has, and of
//! the scenes that it sets.

use super::Debugger;
use super::probe::{Changer, Changes, Probe};
use super::why::Reason;
use crate::engine::compile::Stop;
use crate::engine::vm::{Identity, TargetId};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{excerpt, printable};
use crate::model::project::{Block, Input};
use crate::replay::driver::set_scene;
use crate::replay::search::{Assignment, Miss, differ};
use crate::replay::timeline::Moment;

impl Debugger {
    /// For a reporter that only a test has.
    pub(super) fn why_test_reporter(&mut self, reporter: &Block) -> Vec<Reason> {
        if reporter.opcode == Opcode::Previous {
            return self.why_previous(&reporter.inputs[0]);
        }
        let input = Input::from(reporter.clone());
        if input.holds(|block| block.opcode == Opcode::Previous) {
            if let Some(newest) = self.newest_of(reporter) {
                let chosen = std::mem::replace(&mut self.chosen, newest);
                let reasons = self.why(&reporter.inputs[1..]);
                self.chosen = chosen;
                return reasons;
            }
            let name = name_of_reporter(reporter);
            let text = format!("`previous` cannot be traced inside {name}; ask without it.");
            return vec![Reason::plain(text)];
        }
        // A clone is not there at every moment, and its sprite is.
        let asker = TargetId::at(self.chosen.sprite.index());
        match self
            .machine()
            .prepare(&input, asker, &self.test_variables())
        {
            Ok(prepared) => {
                let probe = Probe::Reporter(reporter, Box::new(prepared));
                self.why_in_test(&name_of_reporter(reporter), probe)
            }
            Err(error) => vec![Reason::plain(error.to_string())],
        }
    }

    /// The clone that `of the newest` looks at now, or the sprite if it has none.
    fn newest_of(&self, reporter: &Block) -> Option<Identity> {
        if reporter.opcode != Opcode::OfNewest {
            return None;
        }
        let sprite = self.project().sprite_index(&reporter.inputs[0].name())?;
        let all = self.machine().targets().map(|target| target.identity());
        all.filter(|it| it.sprite.index() == sprite)
            .max_by_key(|it| it.clone)
    }

    pub(super) fn why_test_variable(&mut self, variable: &Block) -> Option<Reason> {
        let value = self.value_of(&variable.clone().into()).ok()?;
        Some(Reason::plain(format!(
            "{} is {}, as the test left it.",
            printable(&variable.inputs[0].name()),
            printable(&value.brief())
        )))
    }

    fn why_previous(&mut self, inner: &Input) -> Vec<Reason> {
        let now = self.timeline.now();
        let asker = self.machine().target(self.target()).identity();
        let has_gone_back = now.frame > 0
            && self.timeline.seek(Moment::after(now.frame - 1)).is_ok()
            && !self.game_starts_next();
        let mut reasons = Vec::new();
        let was_there = has_gone_back && self.machine().find(asker).is_some();
        if was_there {
            reasons = self.why(std::slice::from_ref(inner));
        }
        for reason in &mut reasons {
            reason.text = format!("A frame ago: {}", reason.text);
            // They lie on another stage than is shown.
            reason.points.clear();
        }
        // The run has been there before.
        let _ = self.timeline.seek(now);
        if !was_there {
            let text = if has_gone_back {
                "In a clone's first frame, `previous` is the present value."
            } else {
                "In the first frame, `previous` is the present value."
            };
            reasons.push(Reason::plain(text.to_owned()));
        }
        reasons
    }

    /// The last change, and the last that a block of the project made if that is another.
    pub(super) fn why_in_test(&mut self, name: &str, mut probe: Probe<'_>) -> Vec<Reason> {
        let value = self.as_test_saw(|debugger| probe.read(&mut debugger.timeline.machine));
        let mut text = format!("{name} is {}.", probe.spell(&value));
        let pending = self
            .is_where_test_stopped()
            .then(|| self.change_by_test(&mut probe));
        let mut changes: Vec<(String, Option<Moment>)> = Vec::new();
        changes.extend(pending.flatten().map(|sentence| (sentence, None)));

        let mut last = self
            .timeline
            .last(&mut Changes::of(&mut probe, Changer::Any));
        if let Ok(change @ Assignment { by: None, .. }) = &last {
            if changes.is_empty() {
                changes.push((
                    self.describe_change_between_frames(change, &mut probe),
                    None,
                ));
            }
            last = self
                .timeline
                .last(&mut Changes::of(&mut probe, Changer::Block));
        }
        let ending = match &last {
            Ok(change) => {
                let (from, to) = (probe.spell(&change.from), probe.spell(&change.to));
                let cause = self.describe_cause(change);
                if changes.is_empty() {
                    format!("It was {from} until {cause}")
                } else {
                    format!("The project last changed it from {from} to {to} in {cause}")
                }
            }
            Err(Miss::Start) => "No block of the project has changed it.".to_owned(),
            Err(_) => "The search for its cause was interrupted.".to_owned(),
        };
        changes.push((ending, last.as_ref().ok().map(|change| change.moment)));

        let mut reasons = Vec::new();
        for (sentence, moment) in changes {
            let start = std::mem::take(&mut text);
            reasons.push(Reason {
                moment,
                ..Reason::plain(format!("{start} {sentence}").trim_start().to_owned())
            });
        }
        reasons.extend(self.never_run(&probe));
        reasons
    }

    fn describe_change_between_frames(
        &mut self,
        change: &Assignment,
        probe: &mut Probe<'_>,
    ) -> String {
        let now = self.timeline.now();
        let there = self.timeline.seek(change.moment).ok();
        let by_test = there.and_then(|()| self.change_by_test(probe));
        // The run has been there before.
        let _ = self.timeline.seek(now);
        by_test.unwrap_or_else(|| {
            let cause = self.describe_cause(change);
            format!("It was {} until {cause}", probe.spell(&change.from))
        })
    }

    /// Names the last block to change it, of those that set the scene for the next frame.
    pub(super) fn change_by_test(&mut self, probe: &mut Probe<'_>) -> Option<String> {
        let scene = self.next_scene();
        let machine = &mut self.timeline.machine;
        let before = machine.snapshot();
        let mut last = None;
        for staged @ (_, _, block) in &scene {
            let from = probe.read(machine);
            set_scene(machine, std::slice::from_ref(staged));
            if differ(&from, &probe.read(machine)) {
                last = Some((from, block.span));
            }
        }
        machine.restore(&before);
        let (from, span) = last?;
        Some(format!(
            "It was {} until the test ran its {}",
            probe.spell(&from),
            self.test.as_ref()?.source.describe(span)
        ))
    }

    /// The blocks that would change it, if only they ran.
    pub(super) fn never_run(&self, probe: &Probe<'_>) -> Vec<Reason> {
        const MOST: usize = 3;
        let stops = self.machine().playable().stops().iter();
        let idle = stops
            .zip(self.machine().block_runs())
            .filter(|(stop, runs)| *runs == 0 && probe.may_be_changed_at(stop, self.project()));
        let describe = |(stop, _): (&Stop, u64)| {
            let owner = printable(&excerpt(&self.project().targets[stop.sprite.index()].name));
            let block = self.source.describe(stop.block.span);
            Reason::plain(format!("{owner} has never run {block}"))
        };
        idle.take(MOST).map(describe).collect()
    }
}

/// `speech of Cat`, with `...` for a reporter inside.
fn name_of_reporter(reporter: &Block) -> String {
    let spec = reporter.opcode.spec();
    let mut words = Vec::new();
    for word in spec.text.split(' ') {
        let slot = word
            .strip_prefix('%')
            .and_then(|it| it.parse::<usize>().ok());
        words.push(
            match slot.map(|number| (spec.slots[number - 1], &reporter.inputs[number - 1])) {
                None => word.to_owned(),
                Some((_, Input::Block(_))) => "...".to_owned(),
                Some((slot, input)) => {
                    let name = input.name();
                    let fixed = slot
                        .kind
                        .menu()
                        .and_then(|menu| Some(menu.items()[menu.position(&name)?].1));
                    printable(&excerpt(fixed.unwrap_or(&name)))
                }
            },
        );
    }
    format!("`{}`", words.join(" "))
}
