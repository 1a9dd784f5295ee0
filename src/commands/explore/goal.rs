//! Reads the goal that `explore` is given.

use clap::Args;

use crate::commands::Failure;
use crate::engine::compile::SpriteId;
use crate::engine::vm::{Machine, TargetId};
use crate::explore::Goal;
use crate::model::blocks::{Category, Menu, Opcode, Shape};
use crate::model::diagnostic::{Span, excerpt, nearest};
use crate::model::project::{Block, Input, Project};
use crate::open::Loaded;
use crate::text::{ReporterScope, TestNames};

#[derive(Args)]
#[group(skip)]
pub struct Until {
    /// Find a play after which this holds
    #[arg(long, value_name = "CONDITION", group = "goal")]
    until: Option<String>,
    /// See the condition as this sprite does
    #[arg(long, value_name = "NAME", requires = "until")]
    sprite: Option<String>,
    /// Find a play that runs the block on this line; in a lesson, write PAGE:LINE
    #[arg(long, value_name = "LINE", group = "goal")]
    until_line: Option<String>,
    /// Find a play in which this message is sent
    #[arg(long, value_name = "NAME", group = "goal")]
    until_message: Option<String>,
}

impl Until {
    pub fn read(&self, loaded: &Loaded) -> Result<Option<Goal>, Failure> {
        let goal = match (&self.until, &self.until_line, &self.until_message) {
            (Some(text), ..) => condition(text, self.sprite.as_deref(), loaded),
            (_, Some(line), _) => blocks_on(line, loaded),
            (.., Some(name)) => {
                check_message(name, loaded.playable.project()).map(|()| Goal::Message(name.clone()))
            }
            _ => return Ok(None),
        };
        goal.map(Some).map_err(Failure::Other)
    }
}

fn condition(text: &str, sprite: Option<&str>, loaded: &Loaded) -> Result<Goal, String> {
    let project = loaded.playable.project();
    let machine = Machine::new(loaded.playable.clone(), 1);
    let read = |target: usize| {
        let sprite = SpriteId(target as u32);
        let condition = read_as(text, sprite, loaded, &machine)
            .map_err(|why| format!("cannot read the goal `{}`: {why}", excerpt(text)))?;
        let locals = Vec::new();
        Ok(Goal::Condition {
            condition,
            sprite,
            locals,
        })
    };
    if let Some(name) = sprite {
        return read(
            project
                .target_index(name)
                .ok_or_else(|| no_sprite(name, project))?,
        );
    }
    let as_stage: Result<Goal, String> = read(0);
    if matches!(&as_stage, Ok(Goal::Condition { condition, .. }) if !condition.holds(is_about_own_sprite))
    {
        return as_stage;
    }
    let mut sprites: Vec<_> = (1..project.targets.len())
        .filter(|it| read(*it).is_ok())
        .collect();
    if let Some(main) = project.main_sprite().filter(|main| sprites.contains(main)) {
        sprites = vec![main];
    }
    match sprites[..] {
        [] => as_stage,
        [only] => read(only),
        [..] => {
            let names: Vec<_> = sprites
                .iter()
                .map(|it| excerpt(&project.targets[*it].name))
                .take(12)
                .collect();
            Err(format!(
                "the goal depends on which sprite asks it; say which with --sprite: {}",
                names.join(", ")
            ))
        }
    }
}

fn is_about_own_sprite(reporter: &Block) -> bool {
    use Opcode::{ColorTouchingColor, Costume, DistanceTo, Size, Touching, TouchingColor};
    reporter.opcode.spec().category == Category::Motion
        || matches!(
            reporter.opcode,
            Touching | TouchingColor | ColorTouchingColor | DistanceTo | Costume | Size
        )
}

/// It may have a test's reporters, such as `(speech of [ v])`.
fn read_as(
    text: &str,
    sprite: SpriteId,
    loaded: &Loaded,
    machine: &Machine,
) -> Result<Input, String> {
    let project = loaded.playable.project();
    let scope = ReporterScope {
        project,
        dialect: &loaded.dialect,
        target: sprite.index(),
        definition: None,
    };
    let bind = |reporter: &mut Block| {
        let mut checked = Ok(());
        reporter.visit(&mut |inner| checked = checked.clone().and(check_names(inner, project)));
        let prepared = machine.prepare(&reporter.clone().into(), TargetId::at(sprite.index()), &[]);
        checked.and(prepared.map(drop).map_err(|unknown| unknown.to_string()))
    };
    let names = TestNames {
        own: &[],
        bind: &bind,
    };
    let condition =
        scope
            .read_reporter_of_test(text, &names)
            .map_err(|error| match error.hint {
                Some(hint) => format!("{}; {hint}", error.message),
                None => error.message,
            })?;
    match condition.block() {
        Some(block) if block.opcode.shape() == Shape::Boolean => Ok(condition),
        _ => Err("it has to be a condition, like `<(score) = (8)>`".to_owned()),
    }
}

fn check_names(reporter: &Block, project: &Project) -> Result<(), String> {
    if reporter.opcode == Opcode::Previous {
        return Err("a search cannot look back with `previous`".to_owned());
    }
    for (slot, input) in reporter.opcode.spec().slots.iter().zip(&reporter.inputs) {
        let name = input.name();
        match slot.kind.menu().filter(|_| input.block().is_none()) {
            Some(Menu::Message) => check_message(&name, project)?,
            // The mouse-pointer, the edge and the stage have such names.
            Some(_) if name.starts_with('_') && name.ends_with('_') => {}
            Some(menu) if menu.offers_sprites() && project.sprite_index(&name).is_none() => {
                return Err(no_sprite(&name, project));
            }
            _ => {}
        }
    }
    Ok(())
}

fn no_sprite(name: &str, project: &Project) -> String {
    lacking(
        "sprite",
        name,
        project.targets.iter().map(|it| it.name.as_str()),
    )
}

fn check_message(name: &str, project: &Project) -> Result<(), String> {
    let mut messages = Vec::new();
    for target in &project.targets {
        target.visit(&mut |block| messages.extend(block.message()));
    }
    match messages
        .iter()
        .any(|it| it.to_uppercase() == name.to_uppercase())
    {
        true => Ok(()),
        false => Err(lacking(
            "message",
            name,
            messages.iter().map(String::as_str),
        )),
    }
}

fn lacking<'a>(noun: &str, name: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let hint = nearest(name, names).map(|near| format!("; did you mean `{}`?", excerpt(near)));
    format!(
        "there is no {noun} `{}`{}",
        excerpt(name),
        hint.unwrap_or_default()
    )
}

/// A hat's line stands for the first block under it.
fn blocks_on(place: &str, loaded: &Loaded) -> Result<Goal, String> {
    let source = &loaded.source;
    let (page, line) = place
        .rsplit_once(':')
        .map_or((None, place), |(page, line)| (Some(page), line));
    let line: usize = line
        .trim()
        .parse()
        .map_err(|_| format!("`{}` is not a line's number", excerpt(line)))?;
    let file = match page {
        Some(page) => source
            .page_named(page)
            .ok_or_else(|| format!("there is no page `{}`", excerpt(page)))?,
        None => source.file_of(Span::default()),
    };
    let is_there = |span: Span| source.file_of(span) == file && source.line(span) == line;
    let project = loaded.playable.project();
    let mut blocks = Vec::new();
    for (id, stop) in loaded.playable.numbered_stops() {
        let script = &project.targets[stop.sprite.index()].scripts[stop.script as usize];
        let is_first = script.blocks[1].span == stop.block.span;
        if is_there(stop.block.span) || is_first && is_there(script.blocks[0].span) {
            blocks.push(id);
        }
    }
    if blocks.is_empty() {
        return Err(format!(
            "line {line} has no block of a script that can start"
        ));
    }
    Ok(Goal::Blocks(blocks))
}
