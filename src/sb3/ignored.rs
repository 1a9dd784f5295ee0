//! An `.sb3` keeps the codes that are turned off in a comment on its stage, which Scratch's editor
//! shows and saves.

use crate::model::diagnostic::{Code, Diagnostic, Ignored, Severity, Span};
use crate::model::project::Project;

const START: &str = "greenflag: ignore";

pub fn comment(ignored: &Ignored) -> Option<String> {
    (!ignored.is_empty()).then(|| format!("{START} {ignored}"))
}

/// Takes such comments from among the stage's notes. One with a mistake stays, and gets a warning.
pub fn take_comments(project: &mut Project, warnings: &mut Vec<Diagnostic>) {
    for note in std::mem::take(&mut project.targets[0].notes) {
        let list = note.trim_start().strip_prefix(START);
        match list.map(|list| Ignored::read(list, Span::default())) {
            Some(Ok(ignored)) => {
                project.ignored.add(&ignored);
                continue;
            }
            Some(Err(error)) => warnings.push(Diagnostic {
                severity: Severity::Warning,
                message: format!("the stage's comment does nothing: {}", error.message),
                ..error.code(Code::Instruction)
            }),
            None => {}
        }
        project.targets[0].notes.push(note);
    }
}
