//! Commands that are printed for the user to paste.
//!
//! Wherever it can be, an argument is written so that sh, cmd.exe and PowerShell all read it alike:
//! bare, or in double quotes. Only where it holds a sign that they disagree on is it written for
//! this system's own shell.

use std::fmt;
use std::path::Path;

use crate::model::diagnostic::printable;

#[derive(Clone)]
pub struct CommandLine(String);

impl CommandLine {
    pub fn new(command: &str) -> CommandLine {
        CommandLine(format!("greenflag {command}"))
    }

    pub fn file(self, path: &Path) -> CommandLine {
        // With a dash in front it would be taken for an option.
        let starts_with_dash = path.as_os_str().as_encoded_bytes().starts_with(b"-");
        let path = if starts_with_dash {
            Path::new(".").join(path)
        } else {
            path.to_owned()
        };
        CommandLine(format!("{} {}", self.0, quoted(&path.to_string_lossy())))
    }

    pub fn option(self, name: &str, value: &str) -> CommandLine {
        if value.starts_with('-') {
            CommandLine(format!(
                "{} {}",
                self.0,
                quoted(&format!("--{name}={value}"))
            ))
        } else {
            CommandLine(format!("{} --{name} {}", self.0, quoted(value)))
        }
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&printable(&self.0))
    }
}

fn quoted(argument: &str) -> String {
    let is_bare = |letter: char| letter.is_alphanumeric() || "-_./".contains(letter);
    if !argument.is_empty() && argument.chars().all(is_bare) {
        argument.to_owned()
    } else if cfg!(windows) {
        for_cmd(argument)
    } else if argument.contains(['"', '$', '`', '\\', '!']) {
        shlex::try_quote(argument)
            .map(String::from)
            .unwrap_or_default()
    } else {
        format!("\"{argument}\"")
    }
}

/// cmd.exe puts a variable in the place of `%NAME%` even within quotes, so a `%` stands outside
/// them, after a `^`. The program then takes `""` for a quote, and halves the backslashes that
/// stand before one.
fn for_cmd(argument: &str) -> String {
    let mut parts = Vec::new();
    for part in argument.split('%') {
        let pieces: Vec<_> = part.split('"').map(with_last_backslashes_doubled).collect();
        parts.push(if part.is_empty() && !argument.is_empty() {
            String::new()
        } else {
            format!("\"{}\"", pieces.join("\"\""))
        });
    }
    parts.join("^%")
}

fn with_last_backslashes_doubled(text: &str) -> String {
    format!("{text}{}", &text[text.trim_end_matches('\\').len()..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cmd_gets_percent_signs_quotes_and_backslashes_as_they_are() {
        assert_eq!(
            for_cmd(r"class 7b\Ann & Bo.sb3"),
            r#""class 7b\Ann & Bo.sb3""#
        );
        assert_eq!(for_cmd("50% of %PATH%"), r#""50"^%" of "^%"PATH"^%"#);
        assert_eq!(for_cmd(r#"says "hi" \"#), r#""says ""hi"" \\""#);
        assert_eq!(for_cmd(""), r#""""#);
    }
}
