//! The console's longer answers.

use crate::debugger::Debugger;
use crate::engine::vm::{TargetId, Waiting};
use crate::model::diagnostic::{counted, excerpt, printable};
use crate::replay::subject::{Field, name_of};

/// The lines around a line, or around the block that is about to run. `>` marks that block and `*`
/// a breakpoint.
pub fn source(debugger: &Debugger, around: Option<usize>) -> Vec<String> {
    const REACH: usize = 7;
    let line_of = |block| debugger.source.line(debugger.stop(block).block.span);
    let current = debugger.machine().place().map(|place| line_of(place.block));
    let mut stops = debugger.machine().playable().stops().iter();
    let first_own = stops
        .find(|stop| stop.sprite == debugger.chosen.sprite)
        .map(|stop| debugger.source.line(stop.block.span));
    let middle = around.or(current).or(first_own).unwrap_or(1);
    let marked: Vec<_> = (debugger.breakpoints.all().iter())
        .filter_map(|it| {
            if let crate::debugger::Cause::Block(block) = it.cause {
                Some(line_of(block))
            } else {
                None
            }
        })
        .collect();
    let lines = debugger
        .source
        .text
        .lines()
        .zip(1_usize..)
        .filter(|(_, number)| number.abs_diff(middle) <= REACH);
    let line = |(text, number)| {
        let stop = if marked.contains(&number) { '*' } else { ' ' };
        let here = if current == Some(number) { '>' } else { ' ' };
        format!("{stop}{here}{number:>4}  {}", printable(text))
            .trim_end()
            .to_owned()
    };
    lines.map(line).collect()
}

pub fn threads(debugger: &Debugger) -> Vec<String> {
    let mut lines = Vec::new();
    for thread in debugger.machine().threads() {
        lines.push(format!(
            "{} {}",
            if thread.waiting == Waiting::Nothing {
                '*'
            } else {
                ' '
            },
            debugger.describe_thread(&thread)
        ));
        lines.extend(
            debugger
                .describe_stack(&thread)
                .into_iter()
                .map(|line| format!("    {line}")),
        );
    }
    if lines.is_empty() {
        vec!["No script is running.".to_owned()]
    } else {
        lines
    }
}

pub fn variables(debugger: &Debugger) -> Vec<String> {
    let machine = debugger.machine();
    let mut lines = Vec::new();
    let mut targets = vec![debugger.target(), TargetId::BACKDROP];
    targets.dedup();
    for target in targets.into_iter().map(|id| machine.target(id)) {
        lines.push(format!(
            "{}:",
            name_of(target.identity(), debugger.project())
        ));
        let line = |field: Field| {
            Some(format!(
                "  {} = {}",
                printable(&excerpt(field.name())),
                field.spell(&field.read(&target)?)
            ))
        };
        lines.extend(Field::all_of(&target).filter_map(line));
    }
    lines
}

pub fn counts(debugger: &Debugger) -> Vec<String> {
    let mut counted_blocks: Vec<_> = debugger
        .machine()
        .playable()
        .stops()
        .iter()
        .zip(debugger.machine().block_runs())
        .collect();
    counted_blocks.sort_by_key(|(stop, _)| stop.block.span);
    let never = counted_blocks.iter().filter(|(_, runs)| *runs == 0).count();
    let lines = counted_blocks.iter().map(|(stop, runs)| {
        format!(
            "{:>9}  {}",
            if *runs == 0 {
                "never".to_owned()
            } else {
                runs.to_string()
            },
            debugger.source.describe(stop.block.span)
        )
    });
    lines
        .chain([format!(
            "{never} of {} never ran.",
            counted(counted_blocks.len(), "block")
        )])
        .collect()
}
