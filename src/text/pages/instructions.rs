//! The comments that start with `greenflag:`, by which an author settles what a page leaves open.

use crate::model::diagnostic::{Code, Diagnostic, Ignored, Severity, Span, excerpt};

/// What a comment says of the piece after it.
#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    /// The piece is not read.
    Skip,
    /// It counts, though it looks like a hint or a challenge.
    Follow,
    /// It is for each of these sprites.
    Sprites(Vec<String>),
    Stage,
    /// It changes no script that is there.
    NewScript,
    /// It is all that is left of the script that it is most like.
    Replace,
    /// It goes next to the block that starts with this text.
    Place(Side, String),
}

/// Where blocks go, seen from another block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
    /// After all that it wraps.
    Inside,
}

/// A sprite's scripts, as they are at this place of the page, go to other sprites too.
#[derive(Clone, Debug)]
pub struct Copying {
    pub from: String,
    pub to: Vec<String>,
    pub span: Span,
}

/// All that one comment says.
#[derive(Default)]
pub struct Said<'a> {
    pub instructions: Vec<(Instruction, Span)>,
    pub copyings: Vec<Copying>,
    /// It holds for the whole page, and for the lesson that the page is part of.
    pub ignored: Ignored,
    /// The lines after `blocks`, which are a piece that readers do not see.
    pub hidden_script: Option<&'a str>,
    pub warnings: Vec<Diagnostic>,
}

const KNOWN: &str = "a page can say: `skip`, `follow`, `sprite NAME`, `stage`, `new script`, `replace`, \
                     `after BLOCK`, `before BLOCK`, `inside BLOCK`, `copy NAME to NAME`, `blocks`, \
                     `ignore CODE`";

/// `words` are a comment's, as a slice of the page. None if they are not for greenflag.
pub fn read<'a>(page: &str, words: &'a str) -> Option<Said<'a>> {
    let (addressee, rest) = words.trim_start().split_once([':', ' '])?;
    let mut rest = rest.trim_start().trim_start_matches(':');
    // Without its colon, a comment that starts with the name may only be speaking of greenflag.
    let has_colon = words.trim_start()[addressee.len()..]
        .trim_start()
        .starts_with(':');
    if !addressee.eq_ignore_ascii_case("greenflag")
        || !has_colon && instruction(rest.trim()).is_none()
    {
        return None;
    }
    let mut said = Said::default();
    while !rest.trim().is_empty() {
        let end = rest.find([';', '\n']).unwrap_or(rest.len());
        let clause = rest[..end].trim();
        rest = &rest[rest.len().min(end + 1)..];
        let span = Span::of_slice(page, clause);
        if clause.eq_ignore_ascii_case("blocks") {
            said.hidden_script = Some(rest);
            break;
        } else if let Some((keyword, list)) = clause.split_once(' ')
            && keyword.eq_ignore_ascii_case("ignore")
        {
            match Ignored::read(list, span) {
                Ok(codes) => said.ignored.add(&codes),
                Err(error) => said.warnings.push(Diagnostic {
                    severity: Severity::Warning,
                    ..error.code(Code::Instruction)
                }),
            }
        } else if let Some(copying) = copying(clause, span) {
            said.copyings.push(copying);
        } else if let Some(instruction) = instruction(clause) {
            said.instructions.push((instruction, span));
        } else if !clause.is_empty() {
            let message = format!(
                "`{}` is no instruction, so it does nothing",
                excerpt(clause)
            );
            let warning = Diagnostic::warning(span, message).hint(KNOWN);
            said.warnings.push(warning.code(Code::Instruction));
        }
    }
    Some(said)
}

fn instruction(clause: &str) -> Option<Instruction> {
    let (keyword, rest) = clause.split_once(' ').unwrap_or((clause, ""));
    Some(match (keyword.to_lowercase().as_str(), rest.trim()) {
        ("skip", "") => Instruction::Skip,
        ("follow", "") => Instruction::Follow,
        ("stage", "") => Instruction::Stage,
        ("new", "script") => Instruction::NewScript,
        ("replace", "") => Instruction::Replace,
        (_, "") => return None,
        ("sprite" | "sprites", list) => Instruction::Sprites(names(list)?),
        ("before", block) => Instruction::Place(Side::Before, block.to_owned()),
        ("after", block) => Instruction::Place(Side::After, block.to_owned()),
        ("inside", block) => Instruction::Place(Side::Inside, block.to_owned()),
        _ => return None,
    })
}

fn copying(clause: &str, span: Span) -> Option<Copying> {
    let (keyword, rest) = clause.split_once(' ')?;
    let (from, to) = rest.split_once(" to ")?;
    keyword.eq_ignore_ascii_case("copy").then_some(Copying {
        from: names(from).filter(|names| names.len() == 1)?.remove(0),
        to: names(to)?,
        span,
    })
}

/// None if one of them is empty.
fn names(list: &str) -> Option<Vec<String>> {
    let name = |written: &str| {
        let name = written.trim().trim_matches(['"', '“', '”']);
        (!name.is_empty()).then(|| name.to_owned())
    };
    list.split(',').map(name).collect()
}
