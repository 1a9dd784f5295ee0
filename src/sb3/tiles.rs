//! Turns the two tile blocks into lists and ordinary blocks, which Scratch can run.

use rustc_hash::FxHashMap;

use super::names::Names;
use crate::model::blocks::Opcode;
use crate::model::project::{Art, Block, Input, List, Project, Store};
use crate::model::value::Value;

/// Added to a row's number in the list of rows, and taken off again. A row that the list lacks then
/// lies far outside the table.
const FAR: f64 = 1e12;

pub fn lower(project: &mut Project) {
    let mut scripts: Vec<_> = project
        .targets
        .iter_mut()
        .map(|target| std::mem::take(&mut target.scripts))
        .collect();
    let mut tables = FxHashMap::default();
    for block in scripts
        .iter_mut()
        .flatten()
        .flat_map(|script| &mut script.blocks)
    {
        block.visit_mut(&mut |block| {
            // Both read a table, column by column: the map, or a column of eight flags for each
            // tile.
            let (column, row, sprite) = match (block.opcode, &block.inputs[..]) {
                (Opcode::TileAt, [column, row, sprite])
                | (Opcode::TileHasFlag, [column, sprite, row]) => (column, row, sprite.name()),
                _ => return,
            };
            let table = tables
                .entry((block.opcode, sprite.clone()))
                .or_insert_with(|| Table::add(project, block.opcode, &sprite));
            *block = Block {
                comment: block.comment.clone(),
                ..table.look_up(block.opcode, column, row)
            };
        });
    }
    for (target, scripts) in project.targets.iter_mut().zip(scripts) {
        target.scripts = scripts;
    }
}

struct Table {
    cells: String,
    rows: String,
    height: usize,
}

impl Table {
    fn add(project: &mut Project, opcode: Opcode, sprite: &str) -> Table {
        let costumes = project
            .sprite_index(sprite)
            .map_or(&[][..], |sprite| &project.targets[sprite].costumes);
        let map = costumes.iter().find_map(|costume| {
            if let Art::Tiles(map) = &costume.art {
                Some(map)
            } else {
                None
            }
        });
        let (what, height, cells): (_, _, Vec<u32>) = match (opcode, map) {
            (Opcode::TileAt, None) => ("tiles", 0, Vec::new()),
            (Opcode::TileAt, Some(map)) => (
                "tiles",
                map.rows(),
                (0..map.columns)
                    .flat_map(|column| map.cells[column..].iter().step_by(map.columns))
                    .copied()
                    .collect(),
            ),
            _ => {
                let tiles = [0]
                    .into_iter()
                    .chain(costumes.iter().map(|costume| costume.flags.0));
                (
                    "flags",
                    8,
                    tiles
                        .flat_map(|flags| (0..8).map(move |flag| u32::from(flags >> flag & 1)))
                        .collect(),
                )
            }
        };
        let mut names: Names = project
            .targets
            .iter()
            .flat_map(|target| target.names(Store::List))
            .collect();
        let mut add = |name: String, items: Vec<f64>| {
            let name = names.take(&name);
            project.targets[0].lists.push(List {
                name: name.clone(),
                items: items.into_iter().map(Value::Number).collect(),
            });
            name
        };
        let cells = add(
            format!("{sprite} {what}"),
            cells.into_iter().map(f64::from).collect(),
        );
        Table {
            cells,
            rows: add(
                format!("{sprite} {what} rows"),
                (1..=height).map(|row| row as f64 + FAR).collect(),
            ),
            height,
        }
    }

    /// Reads each input once, so that a `pick random` in it draws once.
    fn look_up(&self, opcode: Opcode, column: &Input, row: &Input) -> Block {
        let block =
            |opcode, first: Input, second: Input| Input::from(Block::new(opcode, [first, second]));
        let number = |number: f64| Input::from(number.to_string().as_str());
        let floor = |input: &Input| block(Opcode::Math, "floor".into(), input.clone());
        let row = block(
            Opcode::Item,
            block(Opcode::Add, floor(row), number(1.0)),
            self.rows.as_str().into(),
        );
        let before = block(Opcode::Multiply, floor(column), number(self.height as f64));
        let cell = block(
            Opcode::Item,
            block(
                Opcode::Add,
                before,
                block(Opcode::Subtract, row, number(FAR)),
            ),
            self.cells.as_str().into(),
        );
        if opcode == Opcode::TileAt {
            Block::new(Opcode::Add, [cell, number(0.0)])
        } else {
            Block::new(Opcode::Equals, [cell, number(1.0)])
        }
    }
}
