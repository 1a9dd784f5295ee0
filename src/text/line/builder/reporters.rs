//! What round or angle brackets hold: a parameter, a variable, a list or one of Scratch's
//! reporters.

use super::Builder;
use crate::model::blocks::spelling::{Index, Meaning, Role, menu_item};
use crate::model::blocks::{Category, Languages, Menu, Opcode, SlotKind};
use crate::model::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::model::project::{Block, Input, Store};
use crate::text::escape;
use crate::text::line::expression;
use crate::text::line::hints::Hints;
use crate::text::line::items;
use crate::text::line::items::{Group, Item, Overrides, span_of, text_of};
use crate::text::line::matcher::{Filling, Match, Matcher};
use crate::text::line::scope::Scope;
use crate::text::line::typed::Otherwise;
use crate::text::line::written::{Written, css_color};
use crate::text::line::{choice, near};

impl Builder<'_> {
    /// `(score + 1)`, `(-speed)` or `("Hello")`, where nothing has such a name. One word alone
    /// stays a name, as `(y-vel)` does.
    pub(super) fn typed_in_place_of_a_name(
        &mut self,
        kind: SlotKind,
        name: &str,
        group: &Group,
        span: Span,
    ) -> Option<Input> {
        let is_an_item = kind
            .menu()
            .is_some_and(|menu| menu_item(menu, name, self.scope.file.languages).is_some());
        if is_an_item || group.items.len() < 2 && !name.starts_with(['-', '−', '"', '“']) {
            return None;
        }
        self.typed_reporter(span_of(&group.items), span, Otherwise::Name)
    }

    /// A name that is no parameter, variable or block. In a menu's place it is an item that lacks
    /// its ` v`.
    pub(super) fn unset_name(&mut self, kind: SlotKind, name: &str, span: Span) -> Input {
        match kind {
            SlotKind::Choice(Menu::Position | Menu::Note, _)
                if menu_item(Menu::Position, name, Languages::NONE).is_none() => {}
            SlotKind::Choice(menu, _) => {
                return self.field(menu, &Written::Item(name.to_owned()), span);
            }
            SlotKind::Color
                if self.scope.file.colors.contains_key(&name.to_lowercase())
                    || css_color(name).is_some() =>
            {
                return self.color(name, span);
            }
            _ => {}
        }
        self.diagnostics
            .extend(self.hints.misspelt_reporter(name, span, self.scope));
        Block::named(Opcode::Variable, name.into(), span).into()
    }

    /// What a bare name reports: a parameter, else a declared variable or list, else a block, else
    /// what a command sets.
    pub(super) fn named_reporter(
        &mut self,
        name: &str,
        group: &Group,
        span: Span,
    ) -> Option<Input> {
        let scope = self.scope;
        let overrides = group.overrides;
        let block = |opcode, input| Some(Block::named(opcode, input, span).into());
        let stored = |store: Store| {
            block(
                store.reporter(),
                if overrides.stage {
                    Input::StageName(name.to_owned())
                } else {
                    name.into()
                },
            )
        };
        match overrides.category {
            _ if overrides.unknown => return Some(self.foreign(&group.items).into()),
            _ if overrides.parameter => return block(Opcode::Parameter, name.into()),
            Some(Category::Custom) => return block(Opcode::Parameter, name.into()),
            Some(Category::Variables) => return stored(Store::Variable),
            Some(Category::Lists) => return stored(Store::List),
            Some(_) => {}
            None if scope.is_parameter(name) && !overrides.stage => {
                return block(Opcode::Parameter, name.into());
            }
            None if let Some(store) = scope.declared(name) => return stored(store),
            None => {}
        }
        let used = scope.file.used.store(name);
        // Wordings are found whatever their punctuation, which would lose the sign of
        // `(-x position)`.
        if used.is_none()
            && name
                .strip_prefix(['-', '!'])
                .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        {
            return None;
        }
        if used.is_none() && expression::whole(&group.items, scope.source).is_some() {
            return Some(self.expression(&group.items));
        }
        let mut matches = self.reporter_matches(
            &group.items,
            if overrides.category.is_some() {
                Languages::ALL
            } else {
                scope.file.languages
            },
        );
        if matches.is_empty() && used.is_none() {
            matches = self.reporter_matches(&group.items, Languages::ALL);
            matches
                .retain(|found| matches!(found.spelling.meaning, Meaning::Block(opcode) if scope.file.expects(opcode)));
            if !matches.is_empty() {
                let message = format!(
                    "nothing sets `{}`, so it is read as Scratch's own block in another language",
                    excerpt(name)
                );
                self.diagnostics
                    .push(Diagnostic::reading(span, message).code(Code::NearMatch));
            }
        }
        // `(distance)` is a variable in a hundred lessons for each that has an EV3 on the desk.
        matches.retain(|found| {
            let category = choice::category(found);
            overrides.category.is_some()
                || category.offline_name().is_none()
                    && (category != Category::Testing || scope.file.testing)
                    && (used.is_none() || found.slots.is_empty() && !is_obsolete(found))
        });
        match self.choose(&matches, &group.items, overrides) {
            Some(found) => {
                // A sprite that declares the name for itself accounts for the script that sets it.
                if used.is_some()
                    && overrides.category.is_none()
                    && !scope.file.properties.contains(name)
                {
                    let message = format!(
                        "this is Scratch's own `{}`, not the variable that a script sets",
                        excerpt(name)
                    );
                    let hint = format!(
                        "for the variable, declare it: `@variable {}`",
                        excerpt(name)
                    );
                    self.diagnostics.push(
                        Diagnostic::warning(span, message)
                            .hint(hint)
                            .code(Code::TwoSpellings),
                    );
                }
                Some(
                    Block {
                        span,
                        ..self.matched(found, &group.items)
                    }
                    .into(),
                )
            }
            None => stored(used?),
        }
    }

    /// The reporters that the items spell in English, or else in one of `languages`.
    fn reporter_matches(&self, items: &[Item], languages: Languages) -> Vec<Match> {
        // Wordings are found whatever their punctuation, which would lose the `not` of
        // `<!touching [edge v]?>`.
        if text_of(items, self.scope.source)
            .strip_prefix('!')
            .is_some_and(|rest| !rest.is_empty())
        {
            return Vec::new();
        }
        let mut matcher = Matcher::new(self.scope.source, items);
        let mut reporters = |index, languages| {
            let mut matches = matcher.whole(index);
            matches.retain(|found| {
                found.spelling.reports()
                    && found.spelling.languages.meets(languages)
                    && choice::is_possible(found, items, self.scope)
            });
            matches
        };
        let mut matches = reporters(Index::english(), Languages::ENGLISH);
        let spoken = match matches.first() {
            None => languages,
            // Dutch has `volume` for `loudness` as well.
            Some(english) if english.slots.is_empty() => self.scope.file.languages,
            Some(_) => Languages::NONE,
        };
        if spoken != Languages::NONE {
            matches.extend(reporters(Index::translated(), spoken));
        }
        matches
    }

    /// The content of round or angle brackets.
    pub fn reporter(&mut self, items: &[Item], overrides: Overrides, span: Span) -> Input {
        let source = self.scope.source;
        if !items.iter().any(Item::is_bracketed) {
            let name = escape::name(text_of(items, source));
            if overrides.parameter
                || overrides.category == Some(Category::Custom)
                || self.scope.is_parameter(&name) && overrides.category.is_none()
            {
                return Block::named(Opcode::BooleanParameter, name.as_str().into(), span).into();
            }
        }
        if expression::whole(items, source).is_some() {
            return match self.expression(items) {
                Input::Block(block) => Block { span, ..*block }.into(),
                literal => literal,
            };
        }
        let matches = self.reporter_matches(items, Languages::ALL);
        if let Some(found) = self.choose(&matches, items, overrides) {
            return Block {
                span,
                ..self.matched(found, items)
            }
            .into();
        }
        let group = Group {
            items: if items.iter().any(Item::is_bracketed) {
                Vec::new()
            } else {
                items.to_vec()
            },
            overrides,
        };
        let name = escape::name(text_of(items, source));
        let named = overrides
            .category
            .is_some_and(|category| matches!(category, Category::Variables | Category::Lists))
            || !group.items.is_empty();
        named
            .then(|| self.named_reporter(&name, &group, span))
            .flatten()
            .or_else(|| self.typed_reporter(span_of(items), span, Otherwise::Mistake))
            .or_else(|| {
                Some(
                    Block {
                        span,
                        ..self.matched(&near::only_match(items, Role::Reporter, self.scope)?, items)
                    }
                    .into(),
                )
            })
            .unwrap_or_else(|| self.unknown(items, span, Role::Reporter).into())
    }
}

/// Whether these words, as they stand, are a reporter with an operand in each of its slots.
pub fn is_standard_reporter(span: Span, scope: Scope<'_>) -> bool {
    let Ok(stretch) = items::read(scope.source, span) else {
        return false;
    };
    let hints = Hints::silent();
    let mut found = Vec::new();
    let matches = Builder::new(scope, &hints, &mut found)
        .reporter_matches(&stretch.items, scope.file.languages);
    let is_plain = |found: &Match| {
        let is_bracketed = |filling: &Filling| matches!(&stretch.items[filling.items.clone()], [only] if only.is_bracketed());
        !found.slots.is_empty() && found.slots.iter().all(is_bracketed)
    };
    !matches.is_empty() && matches.iter().all(is_plain)
}

/// Blocks that Scratch's palette does not offer give way to a variable that the script sets.
fn is_obsolete(found: &Match) -> bool {
    matches!(found.spelling.meaning, Meaning::Block(opcode) if opcode.is_hidden() || opcode.spec().category.is_extension())
}
