//! What pages call pupils and files. A page is passed on, so it shows no path of the machine that
//! it was made on.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf, is_separator};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::diagnostic::printable;
use crate::open;

/// A name for each project, and no two alike: its path below the folder that was `named`, without
/// its ending. Namesakes are told apart by their folders' names, or else by their endings.
pub fn pupil_names(projects: &[PathBuf], named: &[PathBuf]) -> Vec<String> {
    let spellings: Vec<_> = projects.iter().map(|it| spellings(it, named)).collect();
    let mut users = FxHashMap::<&str, usize>::default();
    for spelling in spellings.iter().flatten() {
        *users.entry(spelling).or_default() += 1;
    }
    let mut taken = FxHashSet::default();
    let mut names = Vec::new();
    for spellings in &spellings {
        let own = spellings.iter().find(|it| users[it.as_str()] == 1);
        let name = own.unwrap_or(&spellings[0]);
        names.push(numbered(name, |name| taken.insert(name.to_owned())));
    }
    names
}

/// The plainest first.
fn spellings(project: &Path, named: &[PathBuf]) -> Vec<String> {
    let below = named.iter().filter_map(|it| project.strip_prefix(it).ok());
    let depth = below.map(|path| path.iter().count()).max().unwrap_or(0);
    let mut spellings = Vec::new();
    for path in [&without_ending(project), project] {
        for depth in [depth.max(1), depth.max(1) + 1] {
            let spelling = last_names(path, depth);
            if !spellings.contains(&spelling) {
                spellings.push(spelling);
            }
        }
    }
    spellings
}

fn last_names(path: &Path, count: usize) -> String {
    let names = path.ancestors().take(count).map_while(Path::file_name);
    let mut names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
    names.reverse();
    if names.is_empty() {
        // The path is `.` or `..`.
        return "project".to_owned();
    }
    printable(&names.join("/"))
}

/// A project may have two endings, as `ann.sb3.zip` has.
fn without_ending(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    while open::may_be_project(&path) {
        path.set_extension("");
    }
    path
}

/// What a page is headed with, for a file of tests.
pub fn title(file: &str) -> String {
    last_names(&without_ending(Path::new(file)), 1)
}

/// The name of each pupil's page. No two are alike, even to a disk that ignores case.
pub fn page_names(pupils: &[String]) -> Vec<String> {
    /// A name's bytes are limited to 255, and a letter may take four.
    const MOST_LETTERS: usize = 55;
    use unicode_normalization::UnicodeNormalization;
    let mut taken = FxHashSet::default();
    let mut names = Vec::new();
    for pupil in pupils {
        let letters = pupil.trim_start_matches('.').nfc().take(MOST_LETTERS);
        let stem = String::from_iter(letters).replace(|it| r#"/\:*?"<>|"#.contains(it), "-");
        let stem = if stem.is_empty() { "project" } else { &stem };
        names.push(numbered(stem, |name| taken.insert(name.to_lowercase())) + ".html");
    }
    names
}

/// The first of `name`, `name (2)` and so on that can be taken.
fn numbered(name: &str, mut take: impl FnMut(&str) -> bool) -> String {
    let mut numbered = name.to_owned();
    let mut number = 1;
    while !take(&numbered) {
        number += 1;
        numbered = format!("{name} ({number})");
    }
    numbered
}

/// The folders that are to be left out of messages about files.
pub struct HiddenFolders {
    /// The longest first.
    folders: Vec<String>,
}

impl HiddenFolders {
    /// Hides each folder that one of these paths leads through.
    pub fn above(paths: &[PathBuf]) -> HiddenFolders {
        let above = paths.iter().flat_map(|path| path.ancestors().skip(1));
        let folders: BTreeSet<_> = above
            .filter(|folder| folder.file_name().is_some())
            .map(|folder| printable(&folder.to_string_lossy()))
            .collect();
        let mut folders = Vec::from_iter(folders);
        folders.sort_by_key(|folder| Reverse(folder.len()));
        HiddenFolders { folders }
    }

    /// The message as a page may show it.
    pub fn leave_out_of(&self, message: &str) -> String {
        let message = printable(message);
        if !message.contains(is_separator) {
            return message;
        }
        let mut kept = String::new();
        let mut rest = message.as_str();
        while let Some(letter) = rest.chars().next() {
            let is_in_a_word = kept.ends_with(char::is_alphanumeric);
            match (!is_in_a_word).then(|| self.after_folder(rest)).flatten() {
                Some(after) => rest = after,
                None => {
                    kept.push(letter);
                    rest = &rest[letter.len_utf8()..];
                }
            }
        }
        kept
    }

    fn after_folder<'a>(&self, text: &'a str) -> Option<&'a str> {
        let mut folders = self.folders.iter();
        folders.find_map(|it| text.strip_prefix(it.as_str())?.strip_prefix(is_separator))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(paths: &str) -> Vec<PathBuf> {
        paths.split(' ').map(PathBuf::from).collect()
    }

    #[test]
    fn namesakes_are_told_apart_by_as_little_as_it_takes() {
        let projects = paths(
            "/t/7b/ann.sb3 /t/7c/ann.sb3 /t/7b/bo.sb3 /t/7b/bo.sb-text /t/7b/cy/game.sb3.zip \
             /t/x/di.sb3 /u/x/di.sb3",
        );
        let names = pupil_names(&projects, &paths("/t/7b /t/7c /t/x/di.sb3 /u/x/di.sb3"));
        let expected = "7b/ann|7c/ann|bo.sb3|bo.sb-text|cy/game|di|di (2)";
        assert_eq!(names.join("|"), expected);
    }

    #[test]
    fn pages_differ_in_more_than_case_and_stay_in_their_folder() {
        let pupils = ["Ann", "ann", "../a/b", "."].map(str::to_owned);
        let expected = ["Ann.html", "ann (2).html", "-a-b.html", "project.html"];
        assert_eq!(page_names(&pupils), expected);
    }

    #[test]
    fn folders_are_left_out_where_a_path_starts() {
        let hidden = HiddenFolders::above(&paths("/home/t/7b/ann.sb3 a/bo.sb3"));
        assert_eq!(
            hidden.leave_out_of("`/home/t/7b/x.png` or /home/t/y or a/z, not data/2"),
            "`x.png` or y or z, not data/2"
        );
    }
}
