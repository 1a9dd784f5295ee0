//! The codes that a project, a lesson or a command line has turned off.

use std::fmt;

use super::{Code, Diagnostic, Span, excerpt};

/// Each of these says that a text cannot be read, or may not be read as its author means.
const ALWAYS_SHOWN: [Code; 7] = [
    Code::Syntax,
    Code::UnknownBlock,
    Code::Edit,
    Code::File,
    Code::NoScripts,
    Code::Instruction,
    Code::Ambiguous,
];

impl Code {
    pub(super) fn can_be_ignored(self) -> bool {
        !ALWAYS_SHOWN.contains(&self)
    }
}

/// It is written as its codes, with commas between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ignored(Vec<Code>);

impl Ignored {
    /// Reads codes with commas or spaces between them. An error has the place `span`.
    pub fn read(list: &str, span: Span) -> Result<Ignored, Diagnostic> {
        let words = list.split(|letter: char| letter == ',' || letter.is_whitespace());
        let mut ignored = Ignored::default();
        for word in words.filter(|word| !word.is_empty()) {
            ignored.insert(code_named(word, span)?);
        }
        if ignored.is_empty() {
            let error = Diagnostic::error(span, "this names no code to turn off");
            return Err(error.hint("a code is a word like `never-runs`"));
        }
        Ok(ignored)
    }

    fn insert(&mut self, code: Code) {
        if !self.0.contains(&code) {
            self.0.push(code);
        }
    }

    pub fn add(&mut self, more: &Ignored) {
        for code in &more.0 {
            self.insert(*code);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes away the findings that have one of the codes. An error stays, whatever its code.
    pub fn apply(&self, findings: &mut Vec<Diagnostic>) {
        findings.retain(|finding| finding.is_error() || !self.0.contains(&finding.code));
    }
}

fn code_named(word: &str, span: Span) -> Result<Code, Diagnostic> {
    let mut codes = Code::ALL.iter().copied();
    match codes.find(|code| code.word().eq_ignore_ascii_case(word)) {
        Some(code) if !code.can_be_ignored() => {
            let message = format!(
                "`{}` cannot be turned off, since it says that something is not read as it is meant",
                code.word()
            );
            Err(Diagnostic::error(span, message))
        }
        Some(code) => Ok(code),
        None => Err(
            Diagnostic::error(span, format!("there is no code `{}`", excerpt(word)))
                .hint("`greenflag check` gives each warning's code")
                .suggest(word, Code::WORDS.iter().copied()),
        ),
    }
}

impl fmt::Display for Ignored {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.0.iter().map(|code| code.word()).collect();
        formatter.write_str(&words.join(", "))
    }
}
