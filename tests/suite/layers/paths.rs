//! Finds the paths that a Rust file names, each spelt out from its crate's root.

use std::iter::Peekable;

use proc_macro2::{Delimiter, TokenStream, TokenTree, token_stream};

use crate::support::root;

/// Such as `crate::text::line::Gap` or `std::fs`. A name on its own is a path too, and a method
/// that is called with no arguments is written like `.exists()`.
pub type Path = Vec<String>;

type Tokens = Peekable<token_stream::IntoIter>;

/// Comments and strings are passed over, and `use a::{b, c}` gives both `a::b` and `a::c`.
pub fn named_in(module: &[String], code: &str) -> Vec<Path> {
    let mut found = Vec::new();
    collect(module, &[], code.parse().unwrap(), &mut found);
    found
}

/// `prefix` is what stands before the braces that the code lies in.
fn collect(module: &[String], prefix: &[String], code: TokenStream, found: &mut Vec<Path>) {
    let mut tokens = code.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => collect(module, &[], group.stream(), found),
            TokenTree::Ident(word) if word == "mod" => {
                let name = tokens.next().unwrap().to_string();
                if let Some(TokenTree::Group(body)) = tokens.next() {
                    collect(&[module, &[name]].concat(), &[], body.stream(), found);
                }
            }
            TokenTree::Ident(word) => {
                let start = [prefix, &[word.to_string()]].concat();
                read_path(module, start, &mut tokens, found);
            }
            TokenTree::Punct(mark) if mark.as_char() == '.' => {
                let ahead: Vec<_> = tokens.clone().take(2).collect();
                if let [TokenTree::Ident(method), TokenTree::Group(arguments)] = &ahead[..]
                    && arguments.stream().is_empty()
                {
                    found.push(vec![format!(".{method}()")]);
                }
            }
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
}

/// Reads the rest of a path whose start has been read.
fn read_path(module: &[String], mut path: Path, tokens: &mut Tokens, found: &mut Vec<Path>) {
    while take_colon(tokens) && take_colon(tokens) {
        match tokens.next() {
            Some(TokenTree::Ident(name)) => path.push(name.to_string()),
            Some(TokenTree::Group(list)) if list.delimiter() == Delimiter::Brace => {
                return collect(module, &path, list.stream(), found);
            }
            _ => break,
        }
    }
    found.push(from_root(module, path));
}

fn take_colon(tokens: &mut Tokens) -> bool {
    tokens
        .next_if(|token| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ':'))
        .is_some()
}

fn from_root(module: &[String], path: Path) -> Path {
    let is_relative = ["self", "super"].contains(&&*path[0]) || is_child(module, &path[0]);
    if path.len() == 1 || !is_relative {
        return path;
    }
    let mut whole = module.to_vec();
    for name in path {
        match &*name {
            "self" => {}
            "super" => _ = whole.pop(),
            _ => whole.push(name),
        }
    }
    whole
}

fn is_child(module: &[String], name: &str) -> bool {
    let child = root().join("src").join(module[1..].join("/")).join(name);
    child.is_dir() || child.with_extension("rs").is_file()
}
