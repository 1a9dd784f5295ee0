//! Variables and lists that are read and never set, or spelt two ways.

use std::collections::BTreeMap;

use super::live_blocks;
use crate::blocks::{Opcode, fold};
use crate::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::project::{Input, MonitorLook, Project, Store};

#[derive(Default)]
struct Uses {
    read: Option<Span>,
    set: Option<Span>,
    /// It has a value of its own, a slider or the cloud to give it one.
    is_given: bool,
    is_shown: bool,
}

pub fn unset(project: &Project) -> Vec<Diagnostic> {
    let uses = uses(project);
    let likeness = |name: &str| fold(name).replace('_', "");
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for ((is_list, owner, name), _) in uses.iter().filter(|(_, uses)| uses.read.or(uses.set).is_some()) {
        alike.entry((*is_list, likeness(name))).or_default().push((*owner, name.as_str()));
    }
    let finding = |((is_list, owner, name), own): (&(bool, usize, String), &Uses)| {
        let (span, kind) = (own.read.or(own.set)?, if *is_list { "list" } else { "variable" });
        let (is_unset, is_unread) = (own.set.is_none() && !own.is_given, own.read.is_none() && !own.is_shown);
        let is_twin = |(other_owner, other): &&(usize, &str)| {
            other != name && (other_owner == owner || *other_owner == 0 || *owner == 0)
        };
        let twin = alike[&(*is_list, likeness(name))]
            .iter()
            .find(is_twin)
            .filter(|_| (is_unset || is_unread) && !likeness(name).is_empty());
        if let Some((_, twin)) = twin {
            let warning =
                Diagnostic::warning(span, format!("`{}` and `{}` are two {kind}s", excerpt(name), excerpt(twin)));
            return Some(warning.hint("if they are meant to be one, spell them alike").code(Code::TwoSpellings));
        }
        let message = format!(
            "nothing sets the {kind} `{}`, so it stays {}",
            excerpt(name),
            if *is_list { "empty" } else { "0" }
        );
        is_unset.then(|| Diagnostic::warning(span, message).code(Code::UnsetVariable))
    };
    uses.iter().filter_map(finding).collect()
}

/// By whether it is a list, its target and its name.
fn uses(project: &Project) -> BTreeMap<(bool, usize, String), Uses> {
    use Opcode::*;
    let mut uses = BTreeMap::new();
    for (owner, target) in project.targets.iter().enumerate() {
        let given = |is_given| Uses { is_given, ..Uses::default() };
        uses.extend(
            target
                .variables
                .iter()
                .map(|it| ((false, owner, it.name.clone()), given(it.cloud || it.value.to_string() != "0"))),
        );
        uses.extend(target.lists.iter().map(|list| ((true, owner, list.name.clone()), given(!list.items.is_empty()))));
    }
    for (index, target) in project.targets.iter().enumerate() {
        let key = |uses: &BTreeMap<_, _>, (store, name): (Store, &Input)| {
            let own = (store == Store::List, index, name.name());
            if uses.contains_key(&own) && !matches!(name, Input::StageName(_)) { own } else { (own.0, 0, own.2) }
        };
        for monitor in &target.monitors {
            if let Some(own) =
                monitor.reporter.store().map(|store| key(&uses, store)).and_then(|key| uses.get_mut(&key))
            {
                own.is_shown |= monitor.visible;
                own.is_given |= monitor.look == MonitorLook::Slider;
            }
        }
        for block in live_blocks(target) {
            let of_another = || {
                (block.opcode == PropertyOf).then(|| {
                    (false, project.sprite_index(&block.inputs[1].name()).unwrap_or(0), block.inputs[0].name())
                })
            };
            let Some(own) =
                block.store().map(|store| key(&uses, store)).or_else(of_another).and_then(|key| uses.get_mut(&key))
            else {
                continue;
            };
            match block.opcode {
                SetVariable | ChangeVariable | ForEach | AddItem | InsertItem => _ = own.set.get_or_insert(block.span),
                ShowVariable | ShowList => own.is_shown = true,
                _ if block.opcode.shape().reports() => _ = own.read.get_or_insert(block.span),
                _ => {}
            }
        }
    }
    uses
}
