//! Variables and lists that are read and never set, or that are two where their author sees one.

use rustc_hash::FxHashMap;

use super::stores::{STAGE, Uses, is_plainly_text};
use super::{Survey, is_plain_name};
use crate::model::blocks::{Menu, Opcode, fold};
use crate::model::diagnostic::{Code, Diagnostic, excerpt};
use crate::model::project::{Block, Input, Store, Target};

/// Each variable or list has at most one kind of warning, the one that says most about the cause.
pub fn misused(survey: &Survey<'_>) -> Vec<Diagnostic> {
    let mut alike = FxHashMap::<_, Vec<&Uses<'_>>>::default();
    let mut sprites_own = FxHashMap::<_, Vec<&Target>>::default();
    for uses in &survey.stores.all {
        if uses.read.or(uses.set).is_some() {
            alike
                .entry((uses.store, likeness(uses.name)))
                .or_default()
                .push(uses);
        }
        if uses.owner != STAGE {
            sprites_own
                .entry((uses.store, uses.name))
                .or_default()
                .push(&survey.project.targets[uses.owner]);
        }
    }
    // Where some settings are written in capitals and given their values by hand, 0 is such a value.
    let has_settings = survey.stores.all.iter().any(|uses| {
        is_in_capitals(uses) && uses.is_given && uses.set.is_none() && uses.read.is_some()
    });
    let mut found = Vec::new();
    for uses in &survey.stores.all {
        let mut warnings = match sprites_own.get(&(uses.store, uses.name)) {
            Some(owners) => second_of_a_sprites_own(survey, uses, owners),
            None => Vec::new(),
        };
        if warnings.is_empty() {
            warnings = of_the_other_kind(survey, uses);
        }
        if warnings.is_empty() && (uses.is_unset() || uses.is_unread()) {
            let alike = alike
                .get(&(uses.store, likeness(uses.name)))
                .map_or(&[][..], Vec::as_slice);
            let is_setting = has_settings && is_in_capitals(uses);
            let unset = unset(uses).filter(|_| !is_setting);
            warnings.extend(two_spellings(uses, alike).or(unset));
        }
        found.extend(warnings);
    }
    found
}

fn is_in_capitals(uses: &Uses<'_>) -> bool {
    let capitals = uses.name.chars().filter(|it| it.is_uppercase()).count();
    capitals > 1 && !uses.name.contains(char::is_lowercase)
}

fn likeness(name: &str) -> String {
    fold(name).replace('_', "")
}

/// People tell names apart on purpose by a sign in front, as in `_speed` and `#speed`.
fn sign(name: &str) -> Option<char> {
    name.chars().next().filter(char::is_ascii_punctuation)
}

fn noun(store: Store) -> &'static str {
    match store {
        Store::Variable => "variable",
        Store::List => "list",
    }
}

fn unset(uses: &Uses<'_>) -> Option<Diagnostic> {
    let span = uses.read.filter(|_| uses.is_unset())?;
    let (value, hint) = match uses.store {
        Store::List => ("empty", "put something in it with `add`"),
        Store::Variable => ("0", "give it a value with `set` or `change`"),
    };
    let message = format!(
        "nothing sets the {} `{}`, so it stays {value}",
        noun(uses.store),
        excerpt(uses.name)
    );
    Some(
        Diagnostic::warning(span, message)
            .hint(hint)
            .code(Code::UnsetVariable),
    )
}

fn two_spellings(uses: &Uses<'_>, alike: &[&Uses<'_>]) -> Option<Diagnostic> {
    let span = uses
        .read
        .or(uses.set)
        .filter(|_| !likeness(uses.name).is_empty())?;
    let meet =
        |other: &Uses<'_>| other.owner == uses.owner || other.owner == STAGE || uses.owner == STAGE;
    let twin = alike.iter().find(|other| {
        other.name != uses.name && sign(other.name) == sign(uses.name) && meet(other)
    })?;
    let message = format!(
        "`{}` and `{}` look alike but are two {}s, so what goes into one is not in the other",
        excerpt(uses.name),
        excerpt(twin.name),
        noun(uses.store)
    );
    Some(
        Diagnostic::warning(span, message)
            .hint("if they are meant to be one, spell them alike")
            .code(Code::TwoSpellings),
    )
}

/// The blocks that name a sprite's own variable from outside it, and so get one of the stage's.
fn second_of_a_sprites_own(
    survey: &Survey<'_>,
    uses: &Uses<'_>,
    owners: &[&Target],
) -> Vec<Diagnostic> {
    // Whoever gives the stage's a value, or writes `:: stage`, knows that there are two.
    let names_the_stage = |block: &Block| matches!(block.store(), Some((_, Input::StageName(_))));
    if uses.owner != STAGE
        || uses.is_given
        || uses.blocks.iter().any(|(_, block)| names_the_stage(block))
    {
        return Vec::new();
    }
    let name = excerpt(uses.name);
    let owner = excerpt(&owners[0].name);
    let noun = noun(uses.store);
    let message = format!(
        "`{owner}` has a {noun} `{name}` for itself only, so this is another `{name}` with a value of its own"
    );
    let reporter = match owners {
        [owner] if uses.store == Store::Variable && uses.set.is_none() => {
            property_of(uses.name, &owner.name)
        }
        _ => None,
    };
    let warning = |(_, block): &(usize, &Block)| {
        let warning = Diagnostic::warning(block.span, &message).code(Code::OwnVariable);
        match reporter
            .as_ref()
            .filter(|_| block.opcode == Opcode::Variable)
        {
            Some(reporter) if survey.written(block).starts_with('(') => warning
                .hint(format!("to read that one, write `{reporter}`"))
                .fix(block.span, reporter),
            _ => warning.hint(format!("to share one {noun}, make it for all sprites")),
        }
    };
    uses.blocks.iter().map(warning).collect()
}

/// None where the names would read as one of Scratch's own items.
fn property_of(variable: &str, sprite: &str) -> Option<String> {
    let mut items = [Menu::Property, Menu::Function, Menu::Owner]
        .into_iter()
        .flat_map(Menu::items);
    let is_taken = items
        .any(|(_, item)| item.eq_ignore_ascii_case(variable) || item.eq_ignore_ascii_case(sprite));
    (!is_taken && is_plain_name(variable) && is_plain_name(sprite))
        .then(|| format!("([{variable} v] of [{sprite} v])"))
}

/// The blocks that take a variable for a list, or a list for a variable.
fn of_the_other_kind(survey: &Survey<'_>, uses: &Uses<'_>) -> Vec<Diagnostic> {
    let other = if uses.store == Store::List {
        Store::Variable
    } else {
        Store::List
    };
    let mut found = Vec::new();
    for (target, block) in &uses.blocks {
        let twin = survey.stores.seen_from(*target, other, uses.name);
        if !twin.is_some_and(|twin| is_a_slip_for(uses, twin)) {
            continue;
        }
        let name = excerpt(uses.name);
        let message = format!(
            "`{name}` is a {}, but this block is for a {}, so it uses another `{name}`",
            noun(other),
            noun(uses.store)
        );
        let warning = Diagnostic::warning(block.span, message).code(Code::ListOrVariable);
        found.push(match (uses.store, as_change(survey, block)) {
            (_, Some(change)) => warning
                .hint(format!(
                    "to add to the variable, write `{}`",
                    excerpt(&change)
                ))
                .fix(block.span, change),
            (Store::List, None) => warning.hint("a variable takes `set` and `change`"),
            (Store::Variable, None) => {
                warning.hint("a list takes `add`, `insert`, `replace` and `delete`")
            }
        });
    }
    found
}

/// A variable and a list may share a name on purpose, but then each is both set and read.
fn is_a_slip_for(uses: &Uses<'_>, twin: &Uses<'_>) -> bool {
    let is_only_set = |uses: &Uses<'_>| uses.set.is_some() && uses.is_unread() && !uses.is_given;
    if is_only_set(uses) {
        // Where nothing reads either, the first block says what the name is.
        !is_only_set(twin) || twin.set < uses.set
    } else {
        uses.is_unset() && uses.read.is_some() && !twin.is_unset() && !is_only_set(twin)
    }
}

/// `add (10) to [speed v]` as `change [speed v] by (10)`, where it is written in English.
fn as_change(survey: &Survey<'_>, block: &Block) -> Option<String> {
    if block.opcode != Opcode::AddItem || is_plainly_text(&block.inputs[0]) {
        return None;
    }
    let written = |slot| survey.text.get(block.input_span(slot)?.range());
    let amount = written(0)?;
    let menu = written(1)?;
    let is_english = survey.written(block) == format!("add {amount} to {menu}");
    let is_a_plain_menu = menu == format!("[{} v]", block.inputs[1].name());
    (is_english && is_a_plain_menu).then(|| format!("change {menu} by {amount}"))
}
