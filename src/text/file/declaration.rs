//! One `@` line: its keyword, its name, and its attributes or values.

use pest::Parser;
use pest::iterators::Pair;
use pest_derive::Parser;
use rustc_hash::FxHashSet;

use crate::model::diagnostic::{Diagnostic, Ignored, Span, excerpt};
use crate::model::limits;
use crate::model::value::{Value, number};
use crate::text::escape;
use crate::text::line::written;
use crate::text::size;
use crate::text::size::Tally;

#[derive(Parser)]
#[grammar = "../grammar/declaration.pest"]
struct Grammar;

/// Icons of scratchblocks that may start a script's line.
const ICONS: [&str; 7] = [
    "greenflag",
    "turnleft",
    "turnright",
    "stopsign",
    "looparrow",
    "addinput",
    "delinput",
];

macro_rules! keywords {
    ($($name:ident $word:literal),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Keyword { $($name),* }

        const KEYWORDS: &[(Keyword, &str)] = &[$((Keyword::$name, $word)),*];
    };
}

keywords! {
    Stage "stage", Sprite "sprite", Variable "variable", Cloud "cloud", List "list", Costume "costume", Backdrop "backdrop",
    Sound "sound", Script "script", Monitor "monitor", Color "color", Language "language", Rect "rect", Circle "circle",
    Ellipse "ellipse", Line "line", Polygon "polygon", Text "text", Pixels "pixels", Tilemap "tilemap", Variant "variant",
    Vary "vary", Remove "remove", Test "test", Alias "alias", Ignore "ignore", Helpers "helpers"
}

impl Keyword {
    pub fn begins_chapter(self) -> bool {
        matches!(self, Keyword::Variant | Keyword::Test | Keyword::Helpers)
    }

    pub fn word(self) -> &'static str {
        KEYWORDS[self as usize].1
    }
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub keyword: Keyword,
    pub span: Span,
    pub name: Option<Phrase>,
    attributes: Vec<(Phrase, Phrase)>,
    /// What follows `=`: as one phrase, and split at its commas.
    pub values: Option<(Phrase, Vec<Phrase>)>,
    /// The `|` lines under it, without the bar.
    pub rows: Vec<Span>,
}

#[derive(Clone, Debug)]
pub struct Phrase {
    pub text: String,
    pub quoted: bool,
    pub span: Span,
}

pub fn starts_declaration(line: &str) -> bool {
    let Some(rest) = line.trim_start().strip_prefix('@') else {
        return false;
    };
    let is_icon = |icon: &&str| {
        rest.get(..icon.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(icon))
    };
    rest.starts_with(|first: char| first.is_ascii_alphabetic()) && !ICONS.iter().any(is_icon)
}

impl Declaration {
    /// A `@sprite` that is written nowhere.
    pub fn implied_sprite(name: &str, span: Span) -> Declaration {
        Declaration {
            keyword: Keyword::Sprite,
            span,
            name: Some(Phrase::bare(name, span)),
            attributes: Vec::new(),
            values: None,
            rows: Vec::new(),
        }
    }

    pub fn read(source: &str, span: Span, tally: &mut Tally) -> Result<Declaration, Diagnostic> {
        let line = &source[span.range()];
        let offset = span.start as usize;
        let span = Span::new(
            offset + line.len() - line.trim_start().len(),
            offset + line.trim_end().len(),
        );
        let head = parse(Rule::declaration, line).ok_or_else(|| unreadable(span))?;
        let rest = Span::new(offset + head.as_span().end(), offset + line.len());
        let mut parts = head.into_inner();
        let word = parts
            .next()
            .map(|pair| Phrase::of(pair, offset))
            .ok_or_else(|| Diagnostic::error(span, "a keyword must follow `@`"))?;
        let lower = word.text.to_lowercase().replace("colour", "color");
        let Some((keyword, _)) = KEYWORDS.iter().find(|(_, known)| *known == lower) else {
            let error = Diagnostic::error(
                word.span,
                format!("there is no declaration `@{}`", excerpt(&word.text)),
            );
            return Err(error.suggest(&lower, KEYWORDS.iter().map(|(_, word)| *word)));
        };
        let mut declaration = Declaration {
            keyword: *keyword,
            span,
            name: None,
            attributes: Vec::new(),
            values: None,
            rows: Vec::new(),
        };
        let mut has_values = false;
        for part in parts {
            match part.as_rule() {
                Rule::name | Rule::store_name => declaration.name = Some(Phrase::of(part, offset)),
                Rule::attribute => declaration.add_attribute(part, offset)?,
                Rule::before_values => has_values = true,
                _ => {}
            }
        }
        if has_values {
            declaration.read_values(source, rest, tally)?;
        } else {
            declaration.read_attributes(source, rest)?;
            tally.add_items(declaration.attributes.len(), span)?;
        }
        Ok(declaration)
    }

    fn read_values(
        &mut self,
        source: &str,
        mut rest: Span,
        tally: &mut Tally,
    ) -> Result<(), Diagnostic> {
        let start = rest.start;
        let mut each = Vec::new();
        let mut goes_on = true;
        while goes_on {
            let offset = rest.start as usize;
            let next = parse(Rule::next_value, &source[rest.range()])
                .ok_or_else(|| unreadable(self.span))?;
            rest.start += next.as_str().len() as u32;
            goes_on = false;
            for part in next.into_inner() {
                if part.as_rule() == Rule::separator {
                    goes_on = true;
                } else {
                    tally.add_items(1, self.span)?;
                    each.push(Phrase::of(part, offset));
                }
            }
        }
        each.shrink_to_fit();
        let span = Span {
            start,
            end: rest.start,
        };
        let whole = if let [only] = &each[..] {
            only.clone()
        } else {
            Phrase::bare(&source[span.range()], span)
        };
        self.values = Some((whole, each));
        Ok(())
    }

    fn read_attributes(&mut self, source: &str, mut rest: Span) -> Result<(), Diagnostic> {
        while rest.start < rest.end {
            let offset = rest.start as usize;
            let next = parse(Rule::next_attribute, &source[rest.range()])
                .ok_or_else(|| unreadable(self.span))?;
            rest.start += next.as_str().len() as u32;
            if let Some(attribute) = next
                .into_inner()
                .find(|part| part.as_rule() == Rule::attribute)
            {
                self.add_attribute(attribute, offset)?;
            }
        }
        let mut seen = FxHashSet::default();
        match self
            .attributes
            .iter()
            .find(|(key, _)| !seen.insert(&key.text))
        {
            Some((key, _)) => Err(Diagnostic::error(
                key.span,
                format!("`{}` is given twice", excerpt(&key.text)),
            )),
            None => Ok(()),
        }
    }

    fn add_attribute(
        &mut self,
        attribute: Pair<'_, Rule>,
        offset: usize,
    ) -> Result<(), Diagnostic> {
        if self.attributes.len() == limits::LINE_WORDS {
            return Err(size::crowded_line(self.span));
        }
        let mut sides = attribute.into_inner().map(|side| Phrase::of(side, offset));
        let Some(key) = sides.next() else {
            return Ok(());
        };
        let missing =
            || Diagnostic::error(key.span, format!("`{}=` needs a value", excerpt(&key.text)));
        let value = sides.next().ok_or_else(missing)?;
        self.attributes.push((key, value));
        Ok(())
    }

    pub fn name(&self) -> Result<&Phrase, Diagnostic> {
        self.name.as_ref().ok_or_else(|| {
            Diagnostic::error(
                self.span,
                format!("`@{}` needs a name", self.keyword.word()),
            )
        })
    }

    /// The codes of an `@ignore`.
    pub fn codes(&self) -> Result<Ignored, Diagnostic> {
        self.allow(&[])?;
        match &self.name {
            Some(list) => Ignored::read(&list.text, list.span),
            None => Ignored::read("", self.span),
        }
    }

    /// The attribute with this key, read by `read`.
    pub fn get<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Phrase) -> Result<T, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        self.attributes
            .iter()
            .find(|(written, _)| is_key(&written.text, key))
            .map(|(_, value)| read(value))
            .transpose()
    }

    pub fn need<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Phrase) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        self.get(key, read)?.ok_or_else(|| {
            Diagnostic::error(
                self.span,
                format!("`@{}` needs `{key}=`", self.keyword.word()),
            )
        })
    }

    /// Sets `place` if the attribute is given.
    pub fn update<T>(
        &self,
        key: &str,
        place: &mut T,
        read: impl FnOnce(&Phrase) -> Result<T, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if let Some(value) = self.get(key, read)? {
            *place = value;
        }
        Ok(())
    }

    /// Refuses any attribute but these.
    pub fn allow(&self, keys: &[&str]) -> Result<(), Diagnostic> {
        self.others(keys)
            .next()
            .map_or(Ok(()), |(key, _)| Err(self.no_attribute(key, keys)))
    }

    /// The attributes besides these, whose keys must be single characters.
    pub fn legend(&self, keys: &[&str]) -> Result<Vec<(char, &Phrase)>, Diagnostic> {
        let letter = |key: &Phrase| {
            key.text
                .parse::<char>()
                .map_err(|_| self.no_attribute(key, keys))
        };
        self.others(keys)
            .map(|(key, value)| Ok((letter(key)?, value)))
            .collect()
    }

    fn others(&self, keys: &[&str]) -> impl Iterator<Item = &(Phrase, Phrase)> {
        let is_known = |written: &str| keys.iter().any(|key| is_key(written, key));
        self.attributes
            .iter()
            .filter(move |(key, _)| !is_known(&key.text))
    }

    fn no_attribute(&self, key: &Phrase, keys: &[&str]) -> Diagnostic {
        let error = Diagnostic::error(
            key.span,
            format!(
                "`@{}` has no attribute `{}`",
                self.keyword.word(),
                excerpt(&key.text)
            ),
        );
        let error = if keys.is_empty() {
            error
        } else {
            error.hint(format!("it has: {}", keys.join(", ")))
        };
        error.suggest(&key.text, keys.iter().copied())
    }
}

/// What a rule matches at the start of a text.
fn parse(rule: Rule, text: &str) -> Option<Pair<'_, Rule>> {
    Grammar::parse(rule, text).ok()?.next()
}

fn unreadable(span: Span) -> Diagnostic {
    let error = Diagnostic::error(span, "this declaration cannot be read");
    error.hint("it takes a name and then attributes, like `@sprite Coin x=0 y=150`")
}

impl Phrase {
    fn of(pair: Pair<'_, Rule>, offset: usize) -> Phrase {
        let span = Span::new(
            offset + pair.as_span().start(),
            offset + pair.as_span().end(),
        );
        let raw = pair.as_str();
        match pair
            .into_inner()
            .find(|inner| inner.as_rule() == Rule::quoted)
            .and_then(|quoted| quoted.into_inner().next())
        {
            Some(inside) => Phrase {
                text: escape::text(inside.as_str()).to_name(),
                quoted: true,
                span,
            },
            None => Phrase::bare(raw, span),
        }
    }

    fn bare(raw: &str, span: Span) -> Phrase {
        Phrase {
            text: escape::bare(raw),
            quoted: false,
            span,
        }
    }

    fn is_not(&self, what: &str) -> Diagnostic {
        Diagnostic::error(
            self.span,
            format!("`{}` is not {what}", excerpt(&self.text)),
        )
    }

    pub fn copy(&self) -> Result<Phrase, Diagnostic> {
        Ok(self.clone())
    }

    pub fn number(&self) -> Result<f64, Diagnostic> {
        finite(&self.text).ok_or_else(|| self.is_not("a number"))
    }

    pub fn positive(&self) -> Result<f64, Diagnostic> {
        finite(&self.text)
            .filter(|number| *number > 0.0)
            .ok_or_else(|| self.is_not("a number above 0"))
    }

    /// A coordinate or a length of a shape.
    pub fn steps(&self) -> Result<f64, Diagnostic> {
        self.within_reach(self.number()?)
    }

    fn within_reach(&self, steps: f64) -> Result<f64, Diagnostic> {
        let error = || {
            Diagnostic::error(
                self.span,
                format!(
                    "this is more than {} steps, which is the limit",
                    limits::SHAPE_STEPS
                ),
            )
        };
        if steps.abs() <= limits::SHAPE_STEPS {
            Ok(steps)
        } else {
            Err(error())
        }
    }

    pub fn length(&self) -> Result<f64, Diagnostic> {
        self.within_reach(self.positive()?)
    }

    pub fn count(&self) -> Result<u32, Diagnostic> {
        self.text.parse().map_err(|_| self.is_not("a whole number"))
    }

    pub fn flag(&self) -> Result<bool, Diagnostic> {
        self.one_of(&[("true", true), ("false", false)])
    }

    pub fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let chosen = choices
            .iter()
            .find(|(word, _)| word.eq_ignore_ascii_case(&self.text.replace(' ', "-")));
        let words = || {
            choices
                .iter()
                .map(|(word, _)| format!("`{word}`"))
                .collect::<Vec<_>>()
                .join(" or ")
        };
        chosen
            .map(|(_, value)| *value)
            .ok_or_else(|| self.is_not(&words()))
    }

    pub fn point(&self) -> Result<[f64; 2], Diagnostic> {
        if let [point] = self.points()?[..] {
            Ok(point)
        } else {
            Err(self.is_not("one point, like `10,-20`"))
        }
    }

    pub fn points(&self) -> Result<Vec<[f64; 2]>, Diagnostic> {
        let point = |pair: &str| {
            pair.split_once(',')
                .and_then(|(x, y)| Some([finite(x)?, finite(y).filter(|_| !y.contains(','))?]))
        };
        let pairs = self.text.replace(", ", ",");
        let points: Option<Vec<_>> = pairs.split_whitespace().map(point).collect();
        let points = points.ok_or_else(|| self.is_not("made of points, like `10,-20`"))?;
        points
            .iter()
            .flatten()
            .try_for_each(|along| self.within_reach(*along).map(drop))
            .map(|()| points)
    }

    /// A variable's or an item's value: a number if it is spelt as Scratch spells one, else text.
    pub fn value(&self) -> Value {
        let text = self.text.replace('−', "-");
        let number = Value::from(text.as_str()).to_number_or_nan();
        match self.text.as_str() {
            _ if self.quoted => Value::from_name(&self.text),
            "<true>" => Value::Bool(true),
            "<false>" => Value::Bool(false),
            _ if number.is_finite() && number::spell(number, |spelt| spelt == text) => {
                Value::Number(number)
            }
            other => Value::from_name(if number.is_nan() { other } else { &text }),
        }
    }
}

/// A word's case does not count. A single letter's does, since `Y` and `y` may be two colours of a
/// picture.
fn is_key(written: &str, key: &str) -> bool {
    written == key || key.len() > 1 && written.to_lowercase().replace("centre", "center") == key
}

/// `1,000` could be one or a thousand, so it is neither.
fn finite(text: &str) -> Option<f64> {
    let is_ambiguous = text.split_once(',').is_some_and(|(whole, rest)| {
        rest.len() == 3 && !whole.trim_start_matches('-').starts_with('0')
    });
    written::number(text)
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && !is_ambiguous)
}
