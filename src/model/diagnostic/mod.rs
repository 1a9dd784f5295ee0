//! Mistakes in a project, with their place and a hint.

mod decoding;
mod ignored;
mod report;
mod source;
mod wording;

use std::ops::Range;

pub use decoding::{Decoding, Escape};
pub use ignored::Ignored;
pub use source::{FileId, Source};
pub use wording::{counted, excerpt, is_sentence, is_slip_for, nearest, printable, shortened};

/// Bytes of a source text. Blocks from an `.sb3` have the empty default.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span {
            start: start as u32,
            end: end as u32,
        }
    }

    /// The place of `part`, which is a slice of `text`.
    pub fn of_slice(text: &str, part: &str) -> Span {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Span::new(start, start + part.len())
    }

    pub fn to(self, last: Span) -> Span {
        Span {
            start: self.start,
            end: last.end,
        }
    }

    /// The same stretch once `offset` bytes have been put before its text.
    pub fn moved_by(self, offset: usize) -> Span {
        Span::new(self.start as usize + offset, self.end as usize + offset)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// How something loosely written was understood.
    Reading,
    /// The project runs, though perhaps not as its author meant.
    Warning,
    Error,
}

impl Severity {
    pub fn word(self) -> &'static str {
        ["note", "warning", "error"][self as usize]
    }
}

macro_rules! codes {
    ($($name:ident $word:literal),*) => {
        /// The kind of a finding. `docs/checking.md` explains each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum Code { $($name),* }

        impl Code {
            const ALL: &[Code] = &[$(Code::$name),*];
            pub const WORDS: &[&str] = &[$($word),*];
        }
    };
}

codes! {
    EmptyBlock "empty-block", EmptyCondition "empty-condition", FixedComparison "fixed-comparison",
    EndlessWait "endless-wait", NoQuestion "no-question", WrongKind "wrong-kind", SameName "same-name",
    InnerForever "inner-forever", OneRound "one-round", EndlessRecursion "endless-recursion",
    CheckedOnce "checked-once", BlockedSensing "blocked-sensing", ExactPosition "exact-position",
    SetForChange "set-for-change", OffStage "off-stage", UnseenSpeech "unseen-speech", TooFast "too-fast",
    NeverShown "never-shown", NotReset "not-reset", IdleClone "idle-clone", EndlessCloning "endless-cloning",
    NotAClone "not-a-clone", Pen "pen",
    Syntax "syntax", UnknownBlock "unknown-block", Edit "edit", File "file", Reading "reading", NearMatch "near-match",
    Ambiguous "ambiguous", Markup "markup", NoScripts "no-scripts", Guess "guess", Instruction "instruction",
    LooseBlocks "loose-blocks", Omission "omission", Offline "offline", NotScratch "not-scratch", MissingName "missing-name",
    UnsentMessage "unsent-message", UnheardMessage "unheard-message", UnsetVariable "unset-variable",
    TwoSpellings "two-spellings", AbsentColor "absent-color", SwappedColors "swapped-colors", NeverRuns "never-runs",
    NameAsText "name-as-text", ListOrVariable "list-or-variable", OwnVariable "own-variable", EarlyEnd "early-end"
}

impl Code {
    pub fn word(self) -> &'static str {
        Code::WORDS[self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
    /// The hint as an edit, where following it keeps the meaning.
    pub fix: Option<Box<Fix>>,
}

/// An edit that a tool can make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            code: Code::Syntax,
            span,
            message: message.into(),
            hint: None,
            fix: None,
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Warning,
            ..Diagnostic::error(span, message)
        }
    }

    pub fn reading(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Reading,
            code: Code::Reading,
            ..Diagnostic::error(span, message)
        }
    }

    /// Two readings are fair. A run takes the one that the message names, and nothing writes that
    /// guess back.
    pub fn ambiguous(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(span, message).code(Code::Ambiguous)
    }

    /// What a lesson's pages leave open, and how they were followed there.
    pub fn guess(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::reading(span, message).code(Code::Guess)
    }

    /// Puts findings in the order of the text, each once.
    pub fn tidy(all: &mut Vec<Diagnostic>) {
        all.sort_by(|a, b| {
            (a.span.start, b.severity, &a.message).cmp(&(b.span.start, a.severity, &b.message))
        });
        all.dedup();
    }

    pub fn code(self, code: Code) -> Diagnostic {
        Diagnostic { code, ..self }
    }

    pub fn hint(self, hint: impl Into<String>) -> Diagnostic {
        Diagnostic {
            hint: Some(hint.into()),
            ..self
        }
    }

    pub fn fix(self, span: Span, replacement: impl Into<String>) -> Diagnostic {
        Diagnostic {
            fix: Some(Box::new(Fix {
                span,
                replacement: replacement.into(),
            })),
            ..self
        }
    }

    /// Hints at the nearest of `names`, if one is near.
    pub fn suggest<'a>(
        self,
        written: &str,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Diagnostic {
        match nearest(written, names) {
            Some(name) => self.hint(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// The same, with the edit that puts the name in the place of the finding. `spell` gives it its
    /// brackets.
    pub fn suggest_edit<'a>(
        self,
        written: &str,
        names: impl IntoIterator<Item = &'a str>,
        spell: impl FnOnce(&str) -> String,
    ) -> Diagnostic {
        let span = self.span;
        match nearest(written, names) {
            Some(name) => self
                .hint(format!("did you mean `{name}`?"))
                .fix(span, spell(name)),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
