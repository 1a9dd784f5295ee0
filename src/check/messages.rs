//! Messages that nothing sends, or nothing receives.

use std::collections::BTreeMap;

use super::Survey;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic, Span, excerpt};

/// By the name in capitals: the name as it is first written, and where.
type Messages = BTreeMap<String, (String, Span)>;

pub fn unmatched(survey: &Survey<'_>) -> Vec<Diagnostic> {
    let mut sent = Messages::new();
    let mut received = Messages::new();
    let mut sends_any = false;
    for block in survey.blocks.iter().flatten() {
        let messages = if block.opcode == Opcode::WhenReceived {
            &mut received
        } else {
            &mut sent
        };
        match block.message() {
            Some(name) => {
                _ = messages
                    .entry(name.to_uppercase())
                    .or_insert((name, block.span))
            }
            None => {
                sends_any |= matches!(block.opcode, Opcode::Broadcast | Opcode::BroadcastAndWait)
            }
        }
    }
    let only = |own: &Messages, others: &Messages, what: &str, code| {
        let strays = || {
            others
                .iter()
                .filter(|(key, _)| !own.contains_key(*key))
                .map(|(_, (name, _))| name.as_str())
                .take(200)
        };
        let warning = |(name, span): &(String, Span)| {
            Diagnostic::warning(
                *span,
                format!("nothing {what} the message `{}`", excerpt(name)),
            )
            .code(code)
            .suggest(name, strays())
        };
        own.iter()
            .filter(|(key, _)| !others.contains_key(*key))
            .map(|(_, message)| warning(message))
            .collect::<Vec<_>>()
    };
    let unsent = if sends_any {
        Vec::new()
    } else {
        only(&received, &sent, "sends", Code::UnsentMessage)
    };
    [
        unsent,
        only(&sent, &received, "receives", Code::UnheardMessage),
    ]
    .concat()
}
