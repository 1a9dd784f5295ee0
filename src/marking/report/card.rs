//! One test that a pupil has not passed, as `card.html` takes it. Both kinds of page show cards, and
//! a card holds nothing of any other pupil's.

use serde_json::{Value as Json, json};

use super::names::HiddenFolders;
use super::stock::Stock;
use super::{Column, Outcome};
use crate::marking::advice::{Advice, Liveness, ScriptPicture};
use crate::model::blocks::Language;
use crate::model::diagnostic::{Source, Span, printable};
use crate::model::project::Block;
use crate::output::picture::Typesetter;
use crate::output::picture::blocks::Drawing;
use crate::testing::{Failure, Verdict};
use crate::text::{Points, Test};

/// Whom a page is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Teacher,
    Pupil,
}

/// Writes the cards of one page.
pub struct Cards<'a, 'b> {
    pub reader: Reader,
    /// Where the tests are written.
    pub source: &'a Source,
    pub language: Language,
    pub hidden: &'a HiddenFolders,
    pub typesetter: &'b mut Typesetter,
    pub stock: Stock<'a>,
}

/// The class of a verdict in the style sheet.
pub fn mark(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::NotMarked(_) => "unmarked",
        other => other.word(),
    }
}

/// `1 point`, `2.5 points`.
pub fn in_points(points: Points) -> String {
    let ending = if points == Points::ONE { "" } else { "s" };
    format!("{points} point{ending}")
}

impl<'a> Cards<'a, '_> {
    /// None for a pass.
    pub fn card(&mut self, column: &Column<'_>, outcome: &'a Outcome) -> Option<Json> {
        let message = match &outcome.verdict {
            Verdict::Passed => return None,
            Verdict::Failed(failure) => &failure.message,
            Verdict::NotMarked(why) => &why.to_string(),
        };
        let mut card = json!({
            "name": printable(&column.name),
            "mark": mark(&outcome.verdict),
            "worth": in_points(column.test.points),
            "feedback": outcome.feedback(column.test).map(printable),
            "message": self.sentence(message),
        });
        let Some(failure) = outcome.failure() else {
            return Some(card);
        };
        self.add_expectation(&mut card, column.test, failure);
        if let Some(advice) = &outcome.advice {
            self.add_advice(&mut card, advice);
        }
        if let Some(evidence) = &outcome.evidence {
            card["frame"] = json!(failure.frame);
            card["stage"] = json!(self.stock.stage(&evidence.picture));
            let replay = evidence.replay.as_ref().map_err(String::clone);
            match replay.and_then(|replay| self.stock.replay(replay, failure)) {
                Ok(run) => card["replay"] = json!(run),
                Err(why) => card["why_no_replay"] = json!(self.hidden.leave_out_of(&why)),
            }
        }
        Some(card)
    }

    /// A message with a capital and a full stop.
    pub fn sentence(&self, message: &str) -> String {
        let message = self.hidden.leave_out_of(message);
        let mut letters = message.chars();
        let capital = letters.next().into_iter().flat_map(char::to_uppercase);
        let mut sentence: String = capital.chain(letters).collect();
        if !sentence.ends_with(['.', '?', '!']) {
            sentence.push('.');
        }
        sentence
    }

    fn add_expectation(&mut self, card: &mut Json, test: &Test, failure: &Failure) {
        let (Some(span), [first, rest @ ..]) = (failure.span, &failure.parts[..]) else {
            return;
        };
        // A condition is its own first part, and the message has said that it is false. A pattern's
        // parts are its lines.
        let parts = if first.is_truth() {
            rest
        } else {
            &failure.parts[..]
        };
        let text = self.source.quote(span);
        let drawing = block_at(test, span).map(|block| {
            let drawing = Drawing::new(
                [std::slice::from_ref(block)],
                self.language,
                self.typesetter,
            );
            let svg = drawing.svg(self.language, 1.0);
            self.stock.drawing(svg, drawing.size, &text)
        });
        card["place"] = json!(format!("line {}", self.source.line(span)));
        card["expected"] = json!({"text": text, "drawing": drawing});
        let mut seen = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            // A comparison only repeats what its own parts say.
            let has_parts = parts
                .get(at + 1)
                .is_some_and(|next| next.depth > part.depth);
            let line =
                json!({"text": self.source.quote(part.span), "value": part.value.to_string()});
            let is_repeat = has_parts && part.is_truth() || seen.contains(&line);
            if !is_repeat {
                seen.push(line);
            }
        }
        card["parts"] = Json::Array(seen);
    }

    fn add_advice(&mut self, card: &mut Json, advice: &Advice) {
        let findings = advice.findings.iter().map(|finding| {
            json!({
                "sprite": finding.sprite.as_deref().map(printable),
                "message": self.sentence(&finding.message),
                "hint": finding.hint.as_ref().map(|hint| self.sentence(hint)),
            })
        });
        card["findings"] = findings.collect();
        card["scripts"] = self.scripts(&advice.scripts);
        card["scripts_left_out"] = json!(advice.scripts_left_out);
        // Without a repair, a cause may only name a code of `check`.
        if self.reader == Reader::Teacher || advice.repair.is_some() {
            card["cause"] = json!(advice.cause.as_ref().map(ToString::to_string));
        }
        let Some(repair) = &advice.repair else {
            return;
        };
        // The rest is not even drawn, since a page holds every picture that it has been given.
        if let (Reader::Pupil, Some(first)) = (self.reader, &repair.first_step) {
            card["first_step"] = json!(self.sentence(first));
            return;
        }
        let steps: Vec<_> = repair.steps.iter().map(|it| self.sentence(it)).collect();
        card["repair"] = json!({"steps": steps, "scripts": self.scripts(&repair.scripts)});
    }

    fn scripts(&mut self, scripts: &[ScriptPicture]) -> Json {
        let script = |script: &ScriptPicture| {
            let label = printable(&script.words);
            json!({
                "sprite": printable(&script.sprite),
                "state": script.liveness,
                "tag": tag(script.liveness),
                "drawing": self.stock.drawing(script.svg.clone(), script.size, &label),
            })
        };
        scripts.iter().map(script).collect()
    }
}

fn tag(liveness: Liveness) -> Option<&'static str> {
    match liveness {
        Liveness::Ran => None,
        Liveness::PartlyRan => Some("The grey lines never ran"),
        Liveness::NeverStarted => Some("Never ran in this test"),
        Liveness::Loose => Some("Loose: no hat starts it"),
    }
}

fn block_at(test: &Test, span: Span) -> Option<&Block> {
    let mut found = None;
    for block in &test.blocks {
        block.visit(&mut |block| {
            if block.span == span && found.is_none() {
                found = Some(block);
            }
        });
    }
    found
}
