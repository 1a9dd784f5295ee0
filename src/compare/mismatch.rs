//! What differs between two runs, by the rule for traces.

use crate::engine::vm::{Machine, TargetView};
use crate::model::diagnostic::{counted, excerpt, printable};
use crate::model::project::Store;
use crate::model::value::Value;
use crate::replay::subject::{Field, Subject};

pub enum Mismatch {
    /// The same thing in each run. One of them may lack it.
    Value([Subject; 2]),
    /// They have other sprites or clones, or in another order.
    Targets,
}

/// Numbers agree to 1e-9, and with text that spells them.
fn agree(a: &Value, b: &Value) -> bool {
    let x = a.to_number_or_nan();
    let y = b.to_number_or_nan();
    let is_number = |value: &Value| matches!(value, Value::Number(_));
    let is_numeric = |value: &Value| !value.is_blank() && !matches!(value, Value::Bool(_));
    let is_near =
        || (x - y).abs() <= 1e-9 * x.abs().max(y.abs()).max(1.0) && x.is_finite() && y.is_finite();
    a.is_same(b)
        || (is_number(a) || is_number(b)) && is_numeric(a) && is_numeric(b) && is_near()
        || *a.units() == *b.units()
}

fn lists_agree(a: &[Value], b: &[Value]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree(a, b))
}

/// The names that only one side has, or whose values disagree.
fn differing<'a, T: Copy>(
    a: impl Iterator<Item = (&'a str, T)>,
    b: impl Iterator<Item = (&'a str, T)>,
    agree: impl Fn(T, T) -> bool,
) -> Vec<&'a str> {
    let mut a = a.peekable();
    let mut b = b.peekable();
    // Nearly always the two have the same names in the same order, and agree.
    while a
        .peek()
        .zip(b.peek())
        .is_some_and(|(a, b)| a.0 == b.0 && agree(a.1, b.1))
    {
        a.next();
        b.next();
    }
    let mut others: std::collections::BTreeMap<_, _> = b.collect();
    let mut names: Vec<_> = a
        .filter(|(name, own)| !others.remove(name).is_some_and(|other| agree(*own, other)))
        .map(|(name, _)| name)
        .collect();
    names.extend(others.into_keys());
    names
}

fn fields(a: &TargetView<'_>, b: &TargetView<'_>) -> impl Iterator<Item = Field> + use<> {
    let stored = |store| move |name: &str| Field::Stored(store, name.to_owned());
    let mut fields: Vec<_> = differing(a.variables(), b.variables(), agree)
        .into_iter()
        .map(stored(Store::Variable))
        .collect();
    fields.extend(
        differing(a.lists(), b.lists(), lists_agree)
            .into_iter()
            .map(stored(Store::List)),
    );
    let differs = |field: &Field| {
        !field
            .read(a)
            .zip(field.read(b))
            .is_some_and(|(a, b)| agree(&a, &b))
    };
    fields.extend(Field::PROPERTIES.into_iter().filter(differs));
    fields.into_iter()
}

pub fn mismatches<'a>(a: &'a Machine, b: &'a Machine) -> impl Iterator<Item = Mismatch> + 'a {
    let cast = |machine: &'a Machine| {
        machine
            .targets()
            .map(|target| (target.name(), target.is_clone()))
    };
    let has_same_cast = cast(a).eq(cast(b));
    let values = a
        .targets()
        .zip(b.targets())
        .filter(move |_| has_same_cast)
        .flat_map(|(a, b)| {
            fields(&a, &b).map(move |field| {
                Mismatch::Value([a, b].map(|target| Subject {
                    owner: target.identity(),
                    field: field.clone(),
                }))
            })
        });
    (!has_same_cast)
        .then_some(Mismatch::Targets)
        .into_iter()
        .chain(values)
}

impl Mismatch {
    /// What the second run has, instead of what the first has.
    pub fn describe(&self, [a, b]: [&Machine; 2]) -> String {
        let Mismatch::Value([first, other]) = self else {
            return describe_targets(a, b);
        };
        let name = other.name(b.playable().project());
        let list = |subject: &Subject, machine| items(subject, machine);
        match (
            first.read(a),
            other.read(b),
            list(first, a).zip(list(other, b)),
        ) {
            (.., Some((old, new)))
                if let Some(at) = old.iter().zip(new).position(|(old, new)| !agree(old, new)) =>
            {
                format!(
                    "item {} of {name} is {} instead of {}",
                    at + 1,
                    printable(&new[at].brief()),
                    printable(&old[at].brief())
                )
            }
            (Some(old), Some(new), _) => {
                let [brief_old, brief_new] = [&old, &new].map(|value| other.field.spell(value));
                let in_full = || [&old, &new].map(|value| printable(&excerpt(&value.to_string())));
                let [old, new] = if brief_old == brief_new {
                    in_full()
                } else {
                    [brief_old, brief_new]
                };
                format!("{name} is {new} instead of {old}")
            }
            (None, ..) => format!("only this variant has {name}"),
            _ => format!("this variant lacks {name}"),
        }
    }
}

fn items<'a>(subject: &Subject, machine: &'a Machine) -> Option<&'a [Value]> {
    let Field::Stored(Store::List, name) = &subject.field else {
        return None;
    };
    machine
        .find(subject.owner)?
        .lists()
        .find(|(own, _)| own == name)
        .map(|(_, items)| items)
}

fn describe_targets(a: &Machine, b: &Machine) -> String {
    let count = |machine: &Machine, name: &str| {
        machine
            .targets()
            .filter(|target| target.name() == name)
            .count()
    };
    let counts = a.targets().chain(b.targets()).map(|target| {
        (
            printable(&excerpt(target.name())),
            count(a, target.name()),
            count(b, target.name()),
        )
    });
    match counts.into_iter().find(|(_, old, new)| old != new) {
        Some((name, 0, _)) => format!("only this variant has the sprite {name}"),
        Some((name, _, 0)) => format!("this variant lacks the sprite {name}"),
        Some((name, old, new)) => format!(
            "{name} has {} instead of {}",
            counted(new - 1, "clone"),
            old - 1
        ),
        None => "the sprites lie in another order".to_owned(),
    }
}
