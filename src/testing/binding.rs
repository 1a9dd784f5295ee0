//! Finds what a test's names are called in one project: in any case, with any outer spaces, by an
//! alias, or by a guess.

use super::names::{NameKind, Names, is_stage, listed};
use super::{Obstacle, pattern};
use crate::engine::compile::SpriteId;
use crate::model::blocks::{Category, Menu, Opcode, STAGE_ITEM};
use crate::model::project::{Block, Input, Project, Store, Target};
use crate::text::Test;

/// A test's blocks, with the project's own names in them.
pub struct Bound {
    pub sprite: SpriteId,
    pub blocks: Vec<Block>,
}

struct Binder<'a> {
    test: &'a Test,
    project: &'a Project,
    names: Names<'a>,
}

impl Bound {
    /// The error says what is missing, and what the project has instead.
    pub fn new(test: &Test, project: &Project, names: Names<'_>) -> Result<Bound, Obstacle> {
        let binder = Binder {
            test,
            project,
            names,
        };
        let sprite = match &test.sprite {
            Some(name) => binder.target(name)?,
            None => binder.only_sprite()?,
        };
        let mut blocks = test.blocks.clone();
        blocks
            .iter_mut()
            .try_for_each(|block| binder.bind(block, sprite))?;
        Ok(Bound {
            sprite: SpriteId(sprite as u32),
            blocks,
        })
    }
}

pub fn bind_reporter(
    reporter: &mut Block,
    test: &Test,
    project: &Project,
    names: Names<'_>,
    sprite: SpriteId,
) -> Result<(), Obstacle> {
    let binder = Binder {
        test,
        project,
        names,
    };
    binder.bind(reporter, sprite.index())
}

/// Whether it does or asks something that means nothing for the stage.
fn needs_a_sprite(block: &Block) -> bool {
    use Opcode::*;
    if block.opcode.changes_sprite() || block.opcode.wraps_pattern() {
        return false;
    }
    let inputs = block.inputs.iter().filter_map(Input::block);
    block.opcode.spec().category == Category::Motion
        || matches!(
            block.opcode,
            Touching
                | TouchingColor
                | ColorTouchingColor
                | DistanceTo
                | Costume
                | Size
                | Show
                | Hide
        )
        || inputs
            .chain(block.bodies.iter().flatten())
            .any(needs_a_sprite)
}

impl Binder<'_> {
    fn find<'n>(
        &self,
        kind: NameKind,
        name: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Result<&'n str, Obstacle> {
        let known: Vec<_> = known.into_iter().collect();
        self.names.bind(kind, name, &known)
    }

    fn target(&self, name: &str) -> Result<usize, Obstacle> {
        let found = self.find(
            NameKind::Sprite,
            name,
            self.project.targets[1..]
                .iter()
                .map(|sprite| sprite.name.as_str()),
        );
        match found.map(|found| self.project.sprite_index(found).unwrap_or(0)) {
            Err(_) if is_stage(name) => Ok(0),
            found => found,
        }
    }

    /// For a test that names no sprite. Where there are several it has the stage, which must then
    /// do.
    fn only_sprite(&self) -> Result<usize, Obstacle> {
        match self.project.main_sprite() {
            None if self.test.blocks.iter().any(needs_a_sprite) => {
                let names = listed(
                    self.project.targets[1..]
                        .iter()
                        .map(|sprite| sprite.name.as_str())
                        .collect(),
                );
                Err(Obstacle {
                    reason: "the test must say with `sprite=` which sprite it is about".to_owned(),
                    instead: Some(format!("the project has: {names}")),
                })
            }
            sprite => Ok(sprite.unwrap_or(0)),
        }
    }

    /// `me` is the target that the block is worked out for.
    fn bind(&self, block: &mut Block, me: usize) -> Result<(), Obstacle> {
        if block.opcode.wraps_pattern() {
            let owner = self.test.owner_of_patterns(self.project, me);
            return pattern::bind(block, self.project, owner, self.names);
        }
        // The sprite of `of` comes after its property, and that of `as` or `where` says who the
        // rest of the block is about.
        let named = |at: usize| {
            if let Input::Literal(name) = &block.inputs[at] {
                self.target(&name.to_string())
            } else {
                Ok(me)
            }
        };
        let about = match block.opcode {
            Opcode::PropertyOf => named(1)?,
            opcode if opcode.changes_sprite() => named(0)?,
            _ => me,
        };
        if let Some(elsewhere) = self.variable_of_another(block, me) {
            *block = elsewhere;
            return Ok(());
        }
        let inside = if block.opcode.changes_sprite() {
            about
        } else {
            me
        };
        // A helper's call has inputs, but no slots in the table.
        let slots = block.opcode.spec().slots;
        for (at, input) in block.inputs.iter_mut().enumerate() {
            match (&mut *input, slots.get(at).and_then(|slot| slot.kind.menu())) {
                (Input::Block(inner), _) => self.bind(inner, inside)?,
                (Input::Literal(name), Some(menu)) => {
                    *input = self.item(menu, &name.to_string(), about)?.as_str().into()
                }
                _ => {}
            }
        }
        self.bind_compared_name(block, me)?;
        block
            .bodies
            .iter_mut()
            .flatten()
            .try_for_each(|inner| self.bind(inner, inside))
    }

    /// A variable that the test's sprite cannot see is read from the one sprite that has it.
    fn variable_of_another(&self, block: &Block, me: usize) -> Option<Block> {
        let name = block
            .inputs
            .first()
            .filter(|_| block.opcode == Opcode::Variable)?
            .name();
        self.item(Menu::Variable, &name, me).err()?;
        let mut owners = self.project.targets.iter().filter_map(|target| {
            Some((
                self.find(NameKind::Variable, &name, target.names(Store::Variable))
                    .ok()?,
                target,
            ))
        });
        let (name, owner) = owners.next().filter(|_| owners.next().is_none())?;
        Some(Block {
            span: block.span,
            ..Block::new(
                Opcode::PropertyOf,
                [name.into(), owner.name.as_str().into()],
            )
        })
    }

    /// In `<(costume [name v]) = [hit]>` the text is a costume's name.
    fn bind_compared_name(&self, block: &mut Block, me: usize) -> Result<(), Obstacle> {
        let (
            Opcode::Equals,
            [Input::Block(reporter), name @ Input::Literal(_)]
            | [name @ Input::Literal(_), Input::Block(reporter)],
        ) = (block.opcode, &mut block.inputs[..])
        else {
            return Ok(());
        };
        let wearer = match (
            reporter.opcode,
            reporter
                .inputs
                .first()
                .map(Input::name)
                .unwrap_or_default()
                .as_str(),
        ) {
            (Opcode::Costume, "name") => me,
            (Opcode::Backdrop, "name") => 0,
            (Opcode::PropertyOf, "costume name" | "backdrop name") => {
                self.target(&reporter.inputs[1].name())?
            }
            _ => return Ok(()),
        };
        *name = self
            .find(
                NameKind::Costume,
                &name.name(),
                costumes(&self.project.targets[wearer]),
            )?
            .into();
        Ok(())
    }

    fn item(&self, menu: Menu, name: &str, me: usize) -> Result<String, Obstacle> {
        let targets = &self.project.targets;
        let in_sight = |store| targets[me].names(store).chain(targets[0].names(store));
        let is_number = name.parse::<f64>().is_ok();
        let found = match menu {
            _ if menu.position(name).is_some() => name,
            Menu::Variable if self.test.variables.iter().any(|(own, _)| own == name) => name,
            Menu::Variable => self.find(NameKind::Variable, name, in_sight(Store::Variable))?,
            Menu::List => self.find(NameKind::List, name, in_sight(Store::List))?,
            Menu::Property => {
                self.find(NameKind::Variable, name, targets[me].names(Store::Variable))?
            }
            Menu::Costume if !is_number => {
                self.find(NameKind::Costume, name, costumes(&targets[me]))?
            }
            Menu::Backdrop if !is_number => {
                self.find(NameKind::Backdrop, name, costumes(&targets[0]))?
            }
            Menu::Message => {
                let messages = NameKind::Message.names_in(self.project);
                return self
                    .find(NameKind::Message, name, messages.iter().map(String::as_str))
                    .map(str::to_owned);
            }
            _ if menu.offers_sprites() => Some(self.target(name)?)
                .filter(|at| *at > 0)
                .map_or(STAGE_ITEM, |at| &targets[at].name),
            _ => name,
        };
        Ok(found.to_owned())
    }
}

fn costumes(target: &Target) -> impl Iterator<Item = &str> {
    target.costumes.iter().map(|costume| costume.name.as_str())
}
