//! Whose script each piece of a page is. Lessons say so with a picture of the sprite just above it.

use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};

use super::SPRITE;
use crate::model::blocks::fold;
use crate::text::PagePiece;

#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Stage,
    Sprite(String),
}

/// An owner for each piece: the last that a picture has named, or else the first that one does.
/// `mentioned` are the names that the scripts use for sprites, which the owners then take.
pub fn of_pieces(page: &str, pieces: &[PagePiece], mentioned: &[String]) -> Vec<Owner> {
    let mut named = vec![None; pieces.len()];
    for (event, range) in Parser::new(page).into_offset_iter() {
        let Event::Start(Tag::Image { dest_url, .. }) = event else {
            continue;
        };
        let next = pieces.partition_point(|piece| piece.lines[0].range().start < range.end);
        let Some(piece) = pieces.get(next) else { break };
        if page[range.end..piece.lines[0].range().start]
            .split_whitespace()
            .all(|word| word.starts_with("```"))
        {
            named[next] = pictured(&dest_url, &page[range], mentioned);
        }
    }
    let mut owner = named
        .iter()
        .flatten()
        .next()
        .cloned()
        .unwrap_or(Owner::Sprite(SPRITE.to_owned()));
    let carry = |named: Option<Owner>| {
        owner = named.unwrap_or(owner.clone());
        owner.clone()
    };
    named.into_iter().map(carry).collect()
}

/// Translations keep the picture's file, so its name is surer than its text.
fn pictured(address: &str, markup: &str, mentioned: &[String]) -> Option<Owner> {
    let words: Vec<_> = Path::new(address)
        .file_stem()?
        .to_str()?
        .split(['-', '_', ' '])
        .collect();
    let (["sprite", name @ ..] | [name @ .., "sprite"]) = &words[..] else {
        return None;
    };
    let name = name.join(" ");
    let text = fold(markup.split("](").next().unwrap_or_default());
    let is_it = |known: &&String| fold(known) == fold(&name);
    let longest_in_text = || {
        mentioned
            .iter()
            .filter(|known| text.contains(&fold(known)))
            .max_by_key(|known| known.len())
    };
    match name.as_str() {
        "" => None,
        "stage" => Some(Owner::Stage),
        _ => Some(Owner::Sprite(
            mentioned
                .iter()
                .find(is_it)
                .or_else(longest_in_text)
                .cloned()
                .unwrap_or(name),
        )),
    }
}
