//! Reads variables and lists, and finds the one that a block names.
//!
//! Scratch knows them by their ids, and greenflag by their names. So where one target has two of
//! one name, the later gets a name of its own.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Error;
use super::budget::Budget;
use super::json::Json;
use super::names::Names;
use crate::model::project::{Input, List, Store, Target, Variable};

/// The variables of every target, or the lists.
pub struct Register {
    store: Store,
    /// Every name in the project.
    all: Names,
    /// From the stage to the front sprite.
    targets: Vec<Declared>,
    /// What has been made on the stage for ids of nothing, by the target and the name that its
    /// blocks give.
    dangling: FxHashMap<(usize, String), String>,
}

#[derive(Default)]
struct Declared {
    by_id: FxHashMap<String, String>,
    names: FxHashSet<String>,
}

impl Register {
    pub fn new(store: Store, targets: &[&Json<'_>]) -> Register {
        let declarations = targets
            .iter()
            .flat_map(|target| target[key(store)].entries());
        let all = declarations
            .map(|(_, declaration)| declaration[0].to_name())
            .collect();
        Register {
            store,
            all,
            targets: Vec::new(),
            dangling: FxHashMap::default(),
        }
    }

    /// Gives the next target its variables, or its lists.
    pub fn declare(
        &mut self,
        json: &Json<'_>,
        target: &mut Target,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let mut declared = Declared::default();
        for (id, declaration) in json[key(self.store)].table() {
            let mut name = declaration[0].to_name();
            if declared.names.contains(&name) {
                let own = self.all.take(&name);
                target.namesakes.insert((self.store, own.clone()), name);
                name = own;
            }
            declared.names.insert(name.clone());
            declared.by_id.insert(id.to_owned(), name.clone());
            match self.store {
                Store::Variable => {
                    let value = declaration[1].to_value();
                    budget.add_value(&value)?;
                    let cloud = declaration[2].is_true() && self.targets.is_empty();
                    target.variables.push(Variable { name, value, cloud });
                }
                Store::List => {
                    let mut items = Vec::with_capacity(declaration[1].items().len());
                    for item in declaration[1].items() {
                        let value = item.to_value();
                        budget.add_value(&value)?;
                        items.push(value);
                    }
                    target.lists.push(List { name, items });
                }
            }
        }
        self.targets.push(declared);
        Ok(())
    }

    /// The owner and the name of what an id stands for in a target.
    pub fn find(&self, target: usize, id: &str) -> Option<(usize, &str)> {
        [target, 0]
            .into_iter()
            .find_map(|owner| Some((owner, self.targets[owner].by_id.get(id)?.as_str())))
    }

    /// What a block's field names. Scratch goes by the id, then by the name among the stage's, and
    /// else makes one there.
    pub fn input(&mut self, target: usize, name: &Json<'_>, id: &Json<'_>) -> Input {
        let id = id.to_name();
        let (owner, name) = match self.find(target, &id) {
            Some((owner, name)) => (owner, name.to_owned()),
            None => (0, self.dangling(target, name.to_name(), id)),
        };
        if owner != target && self.targets[target].names.contains(&name) {
            Input::StageName(name)
        } else {
            name.as_str().into()
        }
    }

    /// An id that is empty was not in the file.
    fn dangling(&mut self, target: usize, name: String, id: String) -> String {
        if self.targets[0].names.contains(&name) {
            return name;
        }
        let made = self
            .dangling
            .entry((target, name))
            .or_insert_with_key(|(_, name)| self.all.take(name));
        self.targets[0].names.insert(made.clone());
        if !id.is_empty() {
            self.targets[0].by_id.insert(id, made.clone());
        }
        made.clone()
    }
}

fn key(store: Store) -> &'static str {
    match store {
        Store::Variable => "variables",
        Store::List => "lists",
    }
}

pub struct Data {
    pub variables: Register,
    pub lists: Register,
}

impl Data {
    pub fn of(&mut self, store: Store) -> &mut Register {
        match store {
            Store::Variable => &mut self.variables,
            Store::List => &mut self.lists,
        }
    }
}
