//! The report of `greenflag compare --json`.

use serde_json::{Value as Json, json};

use super::difference::CitedChange;
use super::pair::Citation;
use super::way::Step;
use super::{CompiledVariant, Difference, Finding, Outcome, Pair, Scope};
use crate::replay::cancel::Cancel;
use crate::replay::driver::Scenario;
use crate::replay::workers::Workers;

pub fn as_json(
    variants: &[CompiledVariant],
    outcomes: &[Outcome],
    scenario: &Scenario,
    finding: Option<&Finding>,
    workers: &impl Workers,
) -> String {
    let reports = workers.map(variants.iter().zip(outcomes), |(variant, outcome)| {
        let baseline = outcome.baseline.map(|at| &variants[at]);
        let in_trace = baseline.zip(outcome.first_in_trace);
        let in_trace = in_trace.and_then(|(baseline, frame)| {
            let pair = Pair::new([baseline, variant]);
            Difference::explain(&pair, scenario, Scope::Trace, frame, &Cancel::default())
        });
        let fault = outcome
            .fault
            .map(|(frame, fault)| json!({"frame": frame, "what": fault.to_string()}));
        json!({
            "name": variant.name,
            "against": baseline.map(|baseline| &baseline.name),
            "on_stage": outcome.on_stage().map(difference),
            "first_difference": in_trace.as_ref().map(difference),
            "fault": fault,
        })
    });
    let mut report = json!({"variants": reports});
    if let Some(finding) = finding {
        report["search"] = search(finding);
    }
    format!("{report}\n")
}

fn search(finding: &Finding) -> Json {
    let instructions = finding.play.instructions().into_iter();
    let instructions =
        instructions.map(|it| json!({"frame": it.frame, "what": it.action.to_string()}));
    json!({
        "parting": finding.parting,
        "instructions": instructions.collect::<Json>(),
        "tried": finding.tried,
    })
}

fn difference(difference: &Difference) -> Json {
    let change = |it: &CitedChange| cited(json!({"what": it.words}), it.citation.as_ref());
    let step = |it: &Step| {
        cited(
            json!({"frame": it.frame, "what": it.words}),
            Some(&it.citation),
        )
    };
    let object = json!({
        "frame": difference.frame,
        "what": difference.what,
        "cause": difference.cause(),
        "verdict": difference.verdict,
        "changes": difference.changes.iter().map(change).collect::<Json>(),
        "way": difference.way.iter().map(step).collect::<Json>(),
    });
    cited(object, difference.citation())
}

fn cited(mut object: Json, citation: Option<&Citation>) -> Json {
    object["line"] = json!(citation.map(|it| it.line));
    object["file"] = json!(citation.map(|it| &it.file));
    object["block"] = json!(citation.map(|it| &it.quotation));
    object["in"] = json!(citation.map(|it| &it.variant));
    object
}
