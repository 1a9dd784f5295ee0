//! `@vary`: one variant for each value of a literal or a variable.

use std::ops::Range;

use super::declaration::{Declaration, Phrase};
use super::{Dialect, MAIN, Variant};
use crate::model::blocks::{Opcode, SlotKind};
use crate::model::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::model::limits;
use crate::model::project::{Block, Input, Project, Script, Store, Target};
use crate::model::value::{Rgb, Value};
use crate::text::line::written::css_color;
use crate::text::size;

/// Where the literal is looked for. None is everywhere.
#[derive(Clone, Default, PartialEq)]
pub struct Reach {
    pub target: Option<usize>,
    pub scripts: Option<Range<usize>>,
}

impl Reach {
    fn covers(&self, target: usize, script: usize) -> bool {
        let scripts = self.scripts.as_ref();
        self.target.is_none_or(|only| only == target)
            && scripts.is_none_or(|only| only.contains(&script))
    }
}

/// Where an input stands.
struct Slot {
    /// Among all the inputs within reach. It is the same in each variant of a grid.
    number: usize,
    kind: SlotKind,
    span: Span,
    block: Span,
}

#[derive(Clone)]
pub struct Vary {
    what: Phrase,
    values: Vec<Phrase>,
    reach: Reach,
}

impl Vary {
    pub(in crate::text) fn read(
        declaration: &Declaration,
        reach: Reach,
    ) -> Result<Vary, Diagnostic> {
        let values = declaration
            .values
            .as_ref()
            .map(|(_, each)| each.clone())
            .filter(|each| !each.is_empty());
        let missing = || {
            Diagnostic::error(
                declaration.span,
                "say what varies and its values, like `gravity = -1, -2`",
            )
        };
        Ok(Vary {
            what: declaration.name.clone().ok_or_else(missing)?,
            values: values.ok_or_else(missing)?,
            reach,
        })
    }

    /// From what follows `@vary`.
    pub fn parse(text: &str) -> Result<Vary, Diagnostic> {
        let line = format!("@vary {text}");
        Vary::read(
            &Declaration::read(&line, Span::new(0, line.len()), &mut size::Tally::default())?,
            Reach::default(),
        )
    }

    /// The warning for a variable that some other script than a flag's sets anew.
    pub fn doubt(&self, project: &Project) -> Option<Diagnostic> {
        let name = &self.what.text;
        let owner = *self.owners(project).first()?;
        if !first_settings(project, owner, name).is_empty() {
            return None;
        }
        let mut first_reset = None;
        for target in &project.targets {
            target.visit(&mut |block| {
                if is_start_of(block, name) {
                    first_reset.get_or_insert(block.span);
                }
            });
        }
        let message = format!(
            "this sets `{}` anew, so varying the value that it starts with may change nothing",
            excerpt(name)
        );
        let warning = Diagnostic::warning(first_reset?, message)
            .hint("vary the number here instead, or set it in a flag script");
        Some(warning.code(Code::Edit))
    }

    /// The variables that it names, by their targets.
    fn owners(&self, project: &Project) -> Vec<usize> {
        let has_it = |owner: &usize| project.targets[*owner].has(Store::Variable, &self.what.text);
        let everywhere = if self.reach.target.is_none() {
            1..project.targets.len()
        } else {
            0..0
        };
        let chosen = self.reach.target.into_iter().chain([0]).find(has_it);
        chosen.map_or_else(|| everywhere.filter(has_it).collect(), |owner| vec![owner])
    }

    /// The place of the literal among all the inputs within reach. It is sought before any value is
    /// put in.
    fn find_literal(&self, base: &Variant, source: &str) -> Result<usize, Diagnostic> {
        let wanted = self.what.value();
        let mut places = Vec::new();
        self.visit_inputs(&mut base.project.clone(), |input, slot| {
            let kind = slot.kind;
            let is_it = match (&*input, kind) {
                (Input::Literal(old), SlotKind::Color) => {
                    color(&self.what, &base.dialect) == Some(old.to_color().0)
                }
                (Input::Literal(old), _) => {
                    old.compare(&wanted).is_eq() && kind.menu().and_then(Store::of_menu).is_none()
                }
                _ => false,
            };
            if is_it {
                places.push((slot.span, slot.number));
            }
        });
        let what = excerpt(&self.what.text);
        let error = match places[..] {
            [(_, at)] => return Ok(at),
            [] => Diagnostic::error(
                self.what.span,
                format!("`{what}` is no variable, and no script here has it in a slot"),
            )
            .suggest(
                &what,
                base.project
                    .targets
                    .iter()
                    .flat_map(|target| target.names(Store::Variable)),
            ),
            _ => {
                places.sort();
                let line = |(span, _): &(Span, usize)| {
                    (source[..span.start as usize].matches('\n').count() + 1).to_string()
                };
                let lines: Vec<_> = places.iter().take(10).map(line).collect();
                Diagnostic::error(
                    self.what.span,
                    format!("`{what}` stands {} times, on lines {}", places.len(), lines.join(", ")),
                )
                .hint("choose one with `@sprite` or `@script` before `@vary`, or keep the number in a variable")
            }
        };
        Err(error.code(Code::Edit))
    }

    /// Calls `visitor` with each input within reach.
    fn visit_inputs(&self, project: &mut Project, mut visitor: impl FnMut(&mut Input, Slot)) {
        let mut number = 0;
        let mut visit = |block: &mut Block| {
            for at in 0..block.inputs.len() {
                let slots = block.opcode.spec().slots;
                let slot = Slot {
                    number,
                    kind: slots.get(at).map_or(SlotKind::Text, |slot| slot.kind),
                    span: block.input_span(at).unwrap_or(block.span),
                    block: block.span,
                };
                visitor(&mut block.inputs[at], slot);
                number += 1;
            }
        };
        for (index, target) in project.targets.iter_mut().enumerate() {
            for (place, script) in target.scripts.iter_mut().enumerate() {
                if !self.reach.covers(index, place) {
                    continue;
                }
                for block in &mut script.blocks {
                    block.visit_mut(&mut visit);
                }
            }
        }
    }

    /// Without a literal's number it is a variable that varies.
    fn put(&self, variant: &mut Variant, literal: Option<usize>, value: &Phrase) {
        let Variant {
            project,
            dialect,
            varied,
            ..
        } = variant;
        let name = &self.what.text;
        let typed = Input::from(value.value().to_string().as_str());
        if let Some(number) = literal {
            return self.visit_inputs(project, |input, slot| {
                if slot.number != number {
                    return;
                }
                varied.push(slot.block);
                *input = match color(value, dialect) {
                    Some(color) if slot.kind == SlotKind::Color => {
                        color.to_string().as_str().into()
                    }
                    _ => typed.clone(),
                };
            });
        }
        for owner in self.owners(project) {
            for variable in project.targets[owner]
                .variables
                .iter_mut()
                .filter(|variable| variable.name == *name)
            {
                variable.value = value.value();
            }
            for (target, script, block) in first_settings(project, owner, name) {
                let block = &mut project.targets[target].scripts[script].blocks[block];
                block.inputs[1] = typed.clone();
                varied.push(block.span);
            }
        }
    }
}

fn color(phrase: &Phrase, dialect: &Dialect) -> Option<Rgb> {
    let css = || css_color(&phrase.text).map(|[red, green, blue, _]| Rgb([red, green, blue]));
    dialect
        .colors
        .get(&phrase.text.to_lowercase())
        .copied()
        .or_else(css)
}

/// A variant for each way to pick one value from each. With nothing to vary, that is the variant
/// itself.
pub fn grid(base: &Variant, varies: &[Vary], source: &str) -> Result<Vec<Variant>, Diagnostic> {
    let mut variants = vec![base.clone()];
    let blocks = size::in_blocks(&base.project);
    for (at, vary) in varies.iter().enumerate() {
        if variants.len().saturating_mul(vary.values.len()) > limits::VARIANTS {
            return Err(Diagnostic::error(
                vary.what.span,
                format!(
                    "this makes more than {} variants, which is the limit",
                    limits::VARIANTS
                ),
            ));
        }
        size::check_variants(
            blocks.saturating_mul(variants.len() * vary.values.len()),
            vary.what.span,
        )?;
        if varies[..at]
            .iter()
            .any(|other| other.what.text == vary.what.text && other.reach == vary.reach)
        {
            return Err(Diagnostic::error(
                vary.what.span,
                format!(
                    "`{}` is varied twice; list all its values at once",
                    excerpt(&vary.what.text)
                ),
            ));
        }
        let literal = vary
            .owners(&base.project)
            .is_empty()
            .then(|| vary.find_literal(base, source))
            .transpose()?;
        let varied = |(variant, value): (&Variant, &Phrase)| {
            let start = match at {
                0 if base.name == MAIN => String::new(),
                0 => format!("{}: ", base.name),
                _ => format!("{}, ", variant.name),
            };
            let mut variant = Variant {
                name: format!("{start}{}={}", vary.what.text, value.text),
                ..variant.clone()
            };
            vary.put(&mut variant, literal, value);
            variant
        };
        let pairs = variants
            .iter()
            .flat_map(|variant| vary.values.iter().map(move |value| (variant, value)));
        variants = pairs.map(varied).collect();
    }
    Ok(variants)
}

/// For each flag script that first sets a variable to a literal: its target, the script and that
/// block.
fn first_settings(project: &Project, owner: usize, name: &str) -> Vec<(usize, usize, usize)> {
    let mut found = Vec::new();
    for (index, target) in project.targets.iter().enumerate() {
        let sees_it = index == owner || owner == 0 && !target.has(Store::Variable, name);
        let is_flag = |blocks: &[Block]| {
            blocks
                .first()
                .is_some_and(|hat| hat.opcode == Opcode::WhenFlag)
        };
        for (number, _) in target
            .scripts
            .iter()
            .enumerate()
            .filter(|(_, script)| sees_it && is_flag(&script.blocks))
        {
            found.extend(
                first_write(target, number, name, 3)
                    .filter(|(script, at)| is_start_of(&target.scripts[*script].blocks[*at], name))
                    .map(|(script, at)| (index, script, at)),
            );
        }
    }
    found
}

fn is_start_of(block: &Block, variable: &str) -> bool {
    block.opcode == Opcode::SetVariable
        && block.inputs[0].name() == variable
        && block.inputs[1].block().is_none()
}

/// The first of a script's outermost blocks that writes a variable, looking so many calls deep: its
/// script and its place.
fn first_write(target: &Target, script: usize, name: &str, calls: u32) -> Option<(usize, usize)> {
    target.scripts[script]
        .blocks
        .iter()
        .enumerate()
        .find_map(|(at, block)| match (block.opcode, &block.custom) {
            (Opcode::SetVariable | Opcode::ChangeVariable, _) if block.inputs[0].name() == name => {
                Some((script, at))
            }
            (Opcode::Call, Some(called)) if calls > 0 => {
                let defines = |script: &Script| {
                    script
                        .hat()
                        .and_then(|hat| hat.custom.as_ref())
                        .is_some_and(|custom| custom.parts == called.parts)
                };
                first_write(
                    target,
                    target.scripts.iter().position(defines)?,
                    name,
                    calls - 1,
                )
            }
            _ => None,
        })
}

/// The error for a variant's `@variable` that a flag script would set to something else at once.
pub fn overwritten(project: &Project, owner: usize, name: &Phrase) -> Option<Diagnostic> {
    let value = &project.targets[owner]
        .variables
        .iter()
        .find(|variable| variable.name == name.text)?
        .value;
    let settings = first_settings(project, owner, &name.text).into_iter();
    let mut set_to = settings.map(|(target, script, block)| {
        project.targets[target].scripts[script].blocks[block].inputs[1].name()
    });
    let other = set_to.find(|other| Value::from(other.as_str()).compare(value).is_ne())?;
    let error = Diagnostic::error(
        name.span,
        format!(
            "a flag script sets `{}` to {}, so this would change nothing",
            excerpt(&name.text),
            excerpt(&other)
        ),
    );
    Some(
        error
            .hint(format!(
                "write `@vary {} = {}`, which changes both",
                excerpt(&name.text),
                value.brief()
            ))
            .code(Code::Edit),
    )
}
