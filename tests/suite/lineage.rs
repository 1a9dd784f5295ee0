//! A variant that is read after its parent is the same as one that is read by itself.

use greenflag::internals::model::diagnostic::{Diagnostic, Source};
use greenflag::internals::model::project::Project;
use greenflag::internals::text::{Document, NoFiles};
use proptest::prelude::*;

/// Steps of a lesson. Many give a name, a language or a custom block that changes what an earlier
/// line means.
const STEPS: &[&str] = &[
    "@sprite A\n@script s\nwhen flag clicked\nsay (speed)\nmove (1) steps",
    "@sprite A\n@script s\n- move (1) steps\n+ move (2) steps",
    "@sprite A\n@script s\nmove (2) steps\n+ say (timer)",
    "@sprite A\n@script t\nwhen this sprite clicked\nadd (1) to [speed v]",
    "@sprite A\n@script u\nwhen flag clicked\nset [answer v] to (x position)",
    "@sprite A\n@script v\nwhen flag clicked\njump (3)\ngo to (Maus v)\nsay (Antwort)",
    "@sprite A\n@script w\ndefine jump (height)\nchange y by (height)",
    "@sprite A\n@script x\nWenn die grüne Flagge angeklickt\ngehe (10) er Schritt",
    "@sprite A\n@script y\nwhen flag clicked\nask [?] and wait\npoint towards (mouse pointer v)",
    "@sprite A\n@variable timer = 3",
    "@sprite B\nwhen flag clicked\nsay (timer)\nset pen color to [tan]",
    "@sprite mouse pointer",
    "@stage\n@list speed = 1, 2",
    "@stage\n@monitor speed",
    "@color tan = #102030",
    "@language de",
    "@remove script s",
    "@remove sprite B",
    "// a note",
];

/// The projects of some variants, and the errors in them.
fn read(text: &str, names: &[String]) -> (Vec<Project>, Vec<String>) {
    let mut source = Source::new("", text);
    let mut document = Document::new(&mut source, &NoFiles);
    let projects = names
        .iter()
        .map(|name| document.variants(name).unwrap().remove(0).project)
        .collect();
    let errors = document.finish().into_iter().filter(Diagnostic::is_error);
    (
        projects,
        errors
            .map(|error| format!("{:?} {}", error.span, error.message))
            .collect(),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn in_any_family(steps in proptest::collection::vec((proptest::sample::select(STEPS), 0..3_usize), 2..9)) {
        let mut text = format!("{}\n", STEPS[0]);
        let mut names = vec!["main".to_owned()];
        for (at, (step, skipped)) in steps.into_iter().enumerate() {
            let parent = &names[at.saturating_sub(skipped / 2)];
            text += &format!("@variant v{at} from={parent}\n{step}\n");
            names.push(format!("v{at}"));
        }
        let (together, errors) = read(&text, &names);
        let mut errors_alone = Vec::new();
        for (name, project) in names.chunks(1).zip(together) {
            let (alone, errors) = read(&text, name);
            prop_assert_eq!(&alone[0], &project, "{} in\n{}", name[0], text);
            errors_alone.extend(errors);
        }
        let set = |errors: Vec<String>| errors.into_iter().collect::<std::collections::BTreeSet<_>>();
        prop_assert_eq!(set(errors), set(errors_alone), "{}", text);
    }
}

#[test]
fn the_end_of_a_long_chain_has_every_edit() {
    let mut text = "@sprite A\nwhen flag clicked\nmove (0) steps\n@variant v0\n".to_owned();
    for step in 0..3000 {
        let next = step + 1;
        text += &format!(
            "@variant v{next} from=v{step}\n- move ({step}) steps\n+ move ({next}) steps\n"
        );
    }
    let all: Vec<_> = (0..=3000).map(|step| format!("v{step}")).collect();
    for names in [&all[..], &all[3000..]] {
        let (projects, errors) = read(&text, names);
        assert_eq!(errors, [""; 0]);
        assert_eq!(
            projects.last().unwrap().targets[1].scripts[0].blocks[1].inputs[0].name(),
            "3000"
        );
    }
}

#[test]
fn lines_far_down_a_long_text_are_read_like_the_first() {
    let script = "when flag clicked\njump (3) // up\nsay (speed)\ngehe (10) er Schritt\nadd (1) to [speed v]\n";
    let project = crate::support::project(&format!(
        "{}define jump (height)\nshow\n",
        script.repeat(4000)
    ));
    let scripts = &project.targets[1].scripts;
    assert_eq!(scripts[3999], scripts[0]);
    assert_eq!(scripts[3999].blocks[1].comment.as_deref(), Some("up"));
}
