//! The debugger's typed commands. It reads lines and gives text, and knows of no terminal.

mod listing;
mod plot;
mod vocabulary;

use std::path::{Path, PathBuf};

pub use vocabulary::COMMANDS;
use vocabulary::Verb;

use super::{Cause, Debugger, Halt, Reason, Refusal, Stride};
use crate::engine::compile::{BlockId, Key};
use crate::engine::vm::Event;
use crate::model::diagnostic::{Diagnostic, FileId, Span, excerpt, printable};
use crate::open::FileError;
use crate::output::picture;
use crate::output::picture::{Painter, overlay};
use crate::replay::search::WriteWatchpoint;
use crate::replay::subject::name_of;
use crate::replay::timeline::Moment;

/// How the host writes a PNG. It must not replace any of the files that have been `read`.
pub type SaveScreenshot = fn(path: &Path, png: &[u8], read: &[PathBuf]) -> Result<(), FileError>;

pub struct Console {
    pub debugger: Debugger,
    /// What the last `why` found, and when it was asked.
    reasons: (Moment, Vec<Reason>),
    painter: Painter,
    save_screenshot: SaveScreenshot,
}

#[derive(Debug, PartialEq)]
pub enum Reply {
    Lines(Vec<String>),
    Quit,
}

impl Console {
    pub fn new(debugger: Debugger, save_screenshot: SaveScreenshot) -> Console {
        Console {
            debugger,
            reasons: (Moment::after(0), Vec::new()),
            painter: Painter::default(),
            save_screenshot,
        }
    }

    /// Whether an empty line repeats this command, as in gdb.
    pub fn repeats(line: &str) -> bool {
        matches!(
            Verb::named(first_word(line).0),
            Ok(Verb::Go(..) | Verb::Continue(_) | Verb::Frames(_))
        )
    }

    pub fn execute(&mut self, line: &str) -> Result<Reply, Refusal> {
        let (word, rest) = first_word(line);
        if word.is_empty() || word.starts_with('#') {
            return Ok(Reply::Lines(Vec::new()));
        }
        let (verb, usage) = (Verb::named(word)?, || {
            Refusal(format!("write it like `{}`", Verb::usage(word)))
        });
        let count = || {
            if rest.is_empty() {
                Ok(1)
            } else {
                rest.parse::<u64>().map_err(|_| usage())
            }
        };
        let needed = || {
            if rest.is_empty() {
                Err(usage())
            } else {
                Ok(rest)
            }
        };
        Ok(Reply::Lines(match verb {
            Verb::Go(stride, direction) => {
                let mut halts = (0..count()?).map(|_| self.debugger.go(stride, direction));
                let halt = halts
                    .find(|halt| *halt != Halt::Arrived)
                    .unwrap_or(Halt::Arrived);
                self.report(&halt)
            }
            Verb::Continue(direction) => {
                let halt = self.debugger.go(Stride::Continue, direction);
                self.report(&halt)
            }
            Verb::Frames(direction) => {
                let halt = self.debugger.go_frames(count()?, direction);
                self.report(&halt)
            }
            Verb::Goto => self.go_to(Moment::after(rest.parse().map_err(|_| usage())?)),
            Verb::Jump => {
                let moment = self
                    .reasons
                    .1
                    .iter()
                    .filter_map(|reason| reason.moment)
                    .max();
                self.go_to(moment.ok_or_else(|| {
                    Refusal("first ask `why` of a value that a block has set".to_owned())
                })?)
            }
            Verb::Break if rest.is_empty() => self.breakpoints(),
            Verb::Break | Verb::Watch => self.add_breakpoint(verb, needed()?)?,
            Verb::Delete => self.delete(rest)?,
            Verb::Print => {
                let input = self.debugger.read(needed()?);
                let value = match input {
                    Ok(input) => self.debugger.value_of(&input)?,
                    Err(refusal) => self
                        .debugger
                        .subject(rest)?
                        .read(self.debugger.machine())
                        .ok_or(refusal)?,
                };
                vec![printable(&value.to_string())]
            }
            Verb::Plot => plot::plot(&self.debugger, needed()?)?,
            Verb::Why => self.why(rest)?,
            Verb::Sprite => self.choose(rest)?,
            Verb::Where => self.report(&Halt::Arrived),
            Verb::Threads => listing::threads(&self.debugger),
            Verb::Variables => listing::variables(&self.debugger),
            Verb::Counts => listing::counts(&self.debugger),
            Verb::List if rest.is_empty() => listing::source(&self.debugger, None),
            Verb::List => {
                let (file, line) = self.in_file(rest);
                let line = line.parse().map_err(|_| usage())?;
                listing::source(&self.debugger, Some((file, line)))
            }
            Verb::Press | Verb::Hold | Verb::Release => self.key(verb, needed()?)?,
            Verb::Mouse | Verb::Click => {
                let numbers: Vec<_> = rest
                    .split([' ', ','])
                    .filter(|it| !it.is_empty())
                    .map(|it| it.parse::<f64>().ok().filter(|it| it.is_finite()))
                    .collect();
                let [Some(x), Some(y)] = numbers[..] else {
                    return Err(usage());
                };
                let click = [(Event::MouseDown, 0), (Event::MouseUp, 1)]
                    .into_iter()
                    .filter(|_| verb == Verb::Click);
                self.send([(Event::MouseMove([x, y]), 0)].into_iter().chain(click))
            }
            Verb::Answer => self.send([(Event::Answer(rest.to_owned()), 0)]),
            Verb::Screenshot => self.screenshot(Path::new(needed()?))?,
            Verb::Help => vocabulary::help(rest)?,
            Verb::Quit => return Ok(Reply::Quit),
        }))
    }

    /// The names that a command's argument may be completed to.
    pub fn names(&self) -> Vec<String> {
        let targets = &self.debugger.project().targets;
        let stored = targets.iter().flat_map(|target| {
            target
                .variables
                .iter()
                .map(|variable| &variable.name)
                .chain(target.lists.iter().map(|list| &list.name))
        });
        let fixed = ["x position", "y position", "direction"]
            .into_iter()
            .chain(Key::NAMED.map(|(_, name)| name));
        stored
            .chain(targets.iter().map(|target| &target.name))
            .map(|name| printable(name))
            .chain(fixed.map(str::to_owned))
            .collect()
    }

    fn go_to(&mut self, moment: Moment) -> Vec<String> {
        let halt = self.debugger.go_to(moment);
        self.report(&halt)
    }

    fn report(&mut self, halt: &Halt) -> Vec<String> {
        let mut lines: Vec<_> = self
            .debugger
            .describe_halt(halt)
            .into_iter()
            .chain([self.debugger.describe_now()])
            .collect();
        let values = self.debugger.input_values().into_iter();
        lines.extend(values.map(|input| {
            format!(
                "{}{} is {}",
                "  ".repeat(input.depth + 1),
                input.text,
                input.value
            )
        }));
        lines
    }

    fn breakpoints(&self) -> Vec<String> {
        let lines: Vec<_> = self
            .debugger
            .breakpoints
            .all()
            .iter()
            .map(|it| self.debugger.describe_breakpoint(it))
            .collect();
        if lines.is_empty() {
            vec!["There are no breakpoints.".to_owned()]
        } else {
            lines
        }
    }

    fn add_breakpoint(&mut self, verb: Verb, rest: &str) -> Result<Vec<String>, Refusal> {
        let (what, condition) = rest
            .split_once(" if ")
            .map_or((rest, None), |(what, condition)| {
                (what.trim(), Some(condition))
            });
        let cause = match first_word(what) {
            _ if verb == Verb::Watch => {
                Cause::Change(WriteWatchpoint::new(self.debugger.subject(what)?))
            }
            ("message", name) => Cause::Message(self.debugger.message(name)?),
            _ => Cause::Block(self.block_at(what)?),
        };
        let kin = if let Cause::Change(watchpoint) = &cause {
            self.debugger.describe_kin(&watchpoint.subject)
        } else {
            None
        };
        let number = self.debugger.breakpoints.add(cause);
        self.debugger
            .set_condition(number, condition.unwrap_or_default())
            .inspect_err(|_| _ = self.debugger.breakpoints.delete(number))?;
        Ok(self.breakpoints().pop().into_iter().chain(kin).collect())
    }

    /// Takes a page's name off a place like `step_3.md:12`. Any other is in the project's own file.
    fn in_file<'a>(&self, place: &'a str) -> (FileId, &'a str) {
        let in_page = place.match_indices(':').find_map(|(at, _)| {
            let page = self.debugger.source.page_named(&place[..at])?;
            Some((page, &place[at + 1..]))
        });
        in_page.unwrap_or((FileId::OWN, place))
    }

    /// `12` is the first block from that line on, and `12:3` the third.
    fn block_at(&self, place: &str) -> Result<BlockId, Refusal> {
        let (file, numbers) = self.in_file(place);
        let (line, nth) = numbers.split_once(':').unwrap_or((numbers, "1"));
        let (Ok(line @ 1..), Ok(nth @ 1..)) = (line.parse::<usize>(), nth.parse::<usize>()) else {
            return Err(Refusal(format!(
                "write it like `{}`, `break PAGE:LINE` or `break message NAME`",
                Verb::usage("break")
            )));
        };
        let debugger = &self.debugger;
        let source = &debugger.source;
        let span_of = |block: &BlockId| debugger.stop(*block).block.span;
        let start = source.lines_of(file).nth(line - 1);
        let first = start.and_then(|(start, _)| debugger.block_from(Span::new(start, start)));
        let next = |block: &BlockId| debugger.block_from(Span::new(span_of(block).end as usize, 0));
        let is_there = |block: &BlockId| {
            let span = span_of(block);
            source.file_of(span) == file && (nth == 1 || source.line(span) == line)
        };
        let found = std::iter::successors(first, next).nth(nth - 1);
        found.filter(is_there).ok_or_else(|| {
            let mut why = format!("no block that can run is at line {}", excerpt(place));
            let mut stops = debugger.machine().playable().stops().iter();
            let page = stops.find_map(|stop| source.page_of(stop.block.span));
            if let Some(page) = page.filter(|_| file == FileId::OWN) {
                why += &format!("; a line of a page is written like `{page}:{line}`");
            }
            Refusal(why)
        })
    }

    fn delete(&mut self, numbers: &str) -> Result<Vec<String>, Refusal> {
        if numbers.is_empty() {
            self.debugger.breakpoints.clear();
        }
        for number in numbers.split_whitespace() {
            if !number
                .parse()
                .is_ok_and(|number| self.debugger.breakpoints.delete(number))
            {
                return Err(Refusal(format!(
                    "there is no breakpoint {}",
                    excerpt(number)
                )));
            }
        }
        Ok(self.breakpoints())
    }

    fn why(&mut self, text: &str) -> Result<Vec<String>, Refusal> {
        let debugger = &mut self.debugger;
        let (mut lines, reasons) = match (debugger.subject(text), debugger.machine().place()) {
            (_, Some(place)) if text.is_empty() => {
                debugger.chosen = place.identity;
                (
                    Vec::new(),
                    debugger.why(&debugger.stop(place.block).block.inputs.clone()),
                )
            }
            _ if text.is_empty() => {
                let condition = debugger.failed_condition().ok_or_else(|| {
                    Refusal("no block is about to run, so say what: `why EXPR`".to_owned())
                })?;
                (Vec::new(), debugger.why(&[condition]))
            }
            (Ok(subject), _) => (Vec::new(), debugger.why_subject(&subject)),
            (Err(_), _) => {
                let input = debugger.read(text)?;
                (
                    vec![format!(
                        "It is {}.",
                        printable(&debugger.value_of(&input)?.brief())
                    )],
                    debugger.why(&[input]),
                )
            }
        };
        lines.extend(reasons.iter().map(|reason| reason.text.clone()));
        lines.extend(
            reasons
                .is_empty()
                .then(|| "It depends on no variable, property or touch.".to_owned()),
        );
        lines.extend(
            reasons
                .iter()
                .any(|reason| reason.moment.is_some())
                .then(|| "`jump` goes to the block that set it last.".to_owned()),
        );
        self.reasons = (debugger.timeline.now(), reasons);
        Ok(lines)
    }

    fn choose(&mut self, name: &str) -> Result<Vec<String>, Refusal> {
        let debugger = &mut self.debugger;
        let named = debugger.machine().targets().map(|view| {
            (
                name_of(view.identity(), debugger.project()),
                view.identity(),
            )
        });
        let named: Vec<_> = named.collect();
        if name.is_empty() {
            return Ok(named
                .iter()
                .map(|(name, it)| {
                    format!("{} {name}", if *it == debugger.chosen { '*' } else { ' ' })
                })
                .collect());
        }
        let alike = || {
            named
                .iter()
                .find(|(known, _)| known.to_lowercase() == name.to_lowercase())
        };
        let unknown = || {
            Diagnostic::error(
                Span::default(),
                format!("there is no sprite `{}`", excerpt(name)),
            )
        };
        let (name, identity) = (named.iter().find(|(known, _)| known == name).or_else(alike))
            .ok_or_else(|| {
                unknown()
                    .hint("`sprite` lists them")
                    .suggest(name, named.iter().map(|(name, _)| name.as_str()))
            })?;
        debugger.chosen = *identity;
        Ok(vec![format!("Reporters are now worked out as {name}.")])
    }

    fn key(&mut self, verb: Verb, name: &str) -> Result<Vec<String>, Refusal> {
        let key = Key::from_name(name).or_else(|| Key::from_name(&format!("{name} arrow")));
        let key = key.ok_or_else(|| {
            Refusal(format!(
                "there is no key `{}`; a key is like `a`, `space` or `left arrow`",
                excerpt(name)
            ))
        })?;
        Ok(match verb {
            Verb::Press => self.send([(Event::KeyDown(key), 0), (Event::KeyUp(key), 1)]),
            Verb::Hold => self.send([(Event::KeyDown(key), 0)]),
            _ => self.send([(Event::KeyUp(key), 0)]),
        })
    }

    fn send(&mut self, events: impl IntoIterator<Item = (Event, u64)>) -> Vec<String> {
        let timeline = &mut self.debugger.timeline;
        let branch = if timeline.is_in_the_past() {
            ", in a new future"
        } else {
            ""
        };
        events
            .into_iter()
            .for_each(|(event, delay)| timeline.send(event, delay));
        vec![format!(
            "That happens just before frame {}{branch}.",
            timeline.now().frame + 1
        )]
    }

    fn screenshot(&mut self, path: &Path) -> Result<Vec<String>, Refusal> {
        let mut pixmap = self
            .painter
            .picture(&mut self.debugger.timeline.machine, 1.0);
        for reason in self
            .reasons
            .1
            .iter()
            .filter(|_| self.reasons.0 == self.debugger.timeline.now())
        {
            overlay::contact(&mut picture::canvas(&mut pixmap), &reason.points);
        }
        (self.save_screenshot)(path, &picture::png(&pixmap), &self.debugger.files)
            .map_err(|error| Refusal(error.to_string()))?;
        Ok(vec![format!(
            "Wrote {}.",
            printable(&path.to_string_lossy())
        )])
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
