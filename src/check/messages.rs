//! Messages that nothing sends, or nothing receives.

use std::collections::BTreeMap;

use super::Survey;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::model::project::Block;

/// By the name in capitals, since Scratch matches them so: the name as it is first written, and
/// where.
#[derive(Default)]
struct Messages(BTreeMap<String, (String, Span)>);

impl Messages {
    fn add(&mut self, block: &Block) {
        if let Some(name) = block.message() {
            let key = name.to_uppercase();
            self.0.entry(key).or_insert((name, block.span));
        }
    }

    fn has(&self, name: &str) -> bool {
        self.0.contains_key(&name.to_uppercase())
    }

    fn without<'a>(&'a self, others: &'a Messages) -> impl Iterator<Item = (&'a str, Span)> {
        let lone = self
            .0
            .iter()
            .filter(|(key, _)| !others.0.contains_key(*key));
        lone.map(|(_, (name, span))| (name.as_str(), *span))
    }
}

pub fn unmatched(survey: &Survey<'_>) -> Vec<Diagnostic> {
    const MOST_COMPARED: usize = 200;
    let mut sent = Messages::default();
    let mut sent_loosely = Messages::default();
    let mut received = Messages::default();
    // A hat with nothing under it is not missed.
    let mut awaited = Messages::default();
    let mut sends_any = false;
    for block in survey.blocks.iter().flatten() {
        if matches!(block.opcode, Opcode::Broadcast | Opcode::BroadcastAndWait) {
            sent.add(block);
            sends_any |= block.message().is_none();
        }
    }
    for script in survey.project.targets.iter().flat_map(|it| &it.scripts) {
        let Some(hat) = script.hat() else {
            for block in &script.blocks {
                block.visit(&mut |inner| sent_loosely.add(inner));
            }
            continue;
        };
        received.add(hat);
        if script.blocks.len() > 1 {
            awaited.add(hat);
        }
    }
    let unheard: Vec<_> = sent.without(&received).collect();
    let unsent: Vec<_> = awaited.without(&sent).collect();
    let mut found = Vec::new();
    for (name, span) in unsent.iter().filter(|_| !sends_any) {
        let message = format!(
            "nothing sends the message `{}`, so this script never starts",
            excerpt(name)
        );
        let warning = Diagnostic::warning(*span, message).code(Code::UnsentMessage);
        found.push(if sent_loosely.has(name) {
            warning.hint("its `broadcast` lies loose; join that to a script that has a hat")
        } else {
            warning
                .hint("add a `broadcast` of it where this script should start")
                .suggest(name, unheard.iter().take(MOST_COMPARED).map(|it| it.0))
        });
    }
    for (name, span) in &unheard {
        let message = format!(
            "nothing receives the message `{}`, so this starts no script",
            excerpt(name)
        );
        found.push(
            Diagnostic::warning(*span, message)
                .code(Code::UnheardMessage)
                .hint("start a script with `when I receive`, and pick this message there")
                .suggest(name, unsent.iter().take(MOST_COMPARED).map(|it| it.0)),
        );
    }
    found
}
