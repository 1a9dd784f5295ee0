//! The debugger's console at a terminal, or on a pipe.

use std::io::{self, BufRead, IsTerminal};
use std::process::ExitCode;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::{Failure, print, tell, tell_error};
use crate::debugger::{COMMANDS, Console, Reply};
use crate::host::{cancel, interrupt};

pub fn converse(mut console: Console) -> Result<ExitCode, Failure> {
    interrupt::catch_ctrl_c();
    console.debugger.timeline.cancel = cancel::on_interrupt();
    let unreadable =
        |error: &dyn std::error::Error| Failure::Other(format!("cannot read a command: {error}"));
    if !io::stdin().is_terminal() {
        for line in io::stdin().lock().lines() {
            if !obey(
                &mut console,
                line.map_err(|error| unreadable(&error))?
                    .trim_start_matches('\u{feff}'),
            )? {
                break;
            }
        }
        return Ok(ExitCode::SUCCESS);
    }
    let config = Config::builder()
        .auto_add_history(true)
        .completion_type(CompletionType::List)
        .build();
    let mut editor: Editor<Names, DefaultHistory> =
        Editor::with_config(config).map_err(|error| unreadable(&error))?;
    editor.set_helper(Some(Names(console.names())));
    tell(&format!(
        "{}. `help` lists the commands.\n",
        console.debugger.describe_now()
    ));
    let mut last = String::new();
    loop {
        match editor.readline("(greenflag) ") {
            Ok(line) if line.trim().is_empty() && Console::repeats(&last) => {}
            Ok(line) => last = line,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(ExitCode::SUCCESS),
            Err(error) => return Err(unreadable(&error)),
        }
        if !obey(&mut console, &last)? {
            return Ok(ExitCode::SUCCESS);
        }
    }
}

/// Says whether to go on.
fn obey(console: &mut Console, line: &str) -> Result<bool, Failure> {
    // A Ctrl-C from before this command is not meant for it.
    interrupt::take();
    match console.execute(line) {
        Ok(Reply::Lines(lines)) => print(
            &lines
                .iter()
                .flat_map(|line| [line, "\n"])
                .collect::<String>(),
        )?,
        Ok(Reply::Quit) => return Ok(false),
        Err(refusal) => tell_error(&refusal),
    }
    Ok(true)
}

/// Completes commands, and after them the project's names.
struct Names(Vec<String>);

impl Completer for Names {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = &line[..end];
        let Some(start) = typed
            .rfind(['(', '['])
            .or_else(|| typed.find(' '))
            .map(|at| at + 1)
        else {
            let names = COMMANDS.iter().map(|command| command.names[0]);
            return Ok((
                0,
                names
                    .filter(|name| name.starts_with(typed))
                    .map(str::to_owned)
                    .collect(),
            ));
        };
        Ok((
            start,
            self.0
                .iter()
                .filter(|name| name.starts_with(&typed[start..]))
                .cloned()
                .collect(),
        ))
    }
}

impl rustyline::hint::Hinter for Names {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Names {}

impl rustyline::validate::Validator for Names {}

impl Helper for Names {}
