//! Goes through a page once, for its code and its comments. Whichever starts first hides all that
//! is inside it.

use std::iter::Peekable;
use std::ops::Range;
use std::vec::IntoIter;

use html5gum::Token;

use super::marks::Marking;
use super::{PageKind, html, markdown, tags};

/// Code of any language.
pub struct Passage {
    /// With its markup.
    pub whole: Range<usize>,
    /// The code itself. A quoted or indented fence has a part for each line.
    pub parts: Vec<Range<usize>>,
    pub marking: Marking,
    pub wrapping: Wrapping,
}

/// What code stands in, which decides how it is escaped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrapping {
    /// Or nothing at all.
    Fence,
    /// A tag in which every character is itself.
    Verbatim,
    Html,
    JavaScript,
}

impl Passage {
    pub fn new(
        whole: Range<usize>,
        code: Range<usize>,
        marking: Marking,
        wrapping: Wrapping,
    ) -> Passage {
        Passage {
            whole,
            parts: vec![code],
            marking,
            wrapping,
        }
    }
}

pub struct Comment {
    pub whole: Range<usize>,
    pub words: Range<usize>,
}

pub enum Found {
    Passage(Passage),
    Comment(Comment),
    /// What could be counted as a piece, though a reader sees no script: it is in a comment, say,
    /// or its markup is quoted.
    Hidden(Passage),
    /// The start tag of an element that is marked as a script, but holds a list instead of text.
    List(Range<usize>),
}

impl Found {
    fn whole(&self) -> &Range<usize> {
        match self {
            Found::Passage(passage) | Found::Hidden(passage) => &passage.whole,
            Found::Comment(comment) => &comment.whole,
            Found::List(start_tag) => start_tag,
        }
    }

    pub fn start(&self) -> usize {
        self.whole().start
    }

    pub fn is_marked_passage(&self) -> bool {
        matches!(self, Found::Passage(passage) if passage.marking >= Marking::Scratch)
    }

    pub fn comment_range(&self) -> Option<Range<usize>> {
        matches!(self, Found::Comment(_)).then(|| self.whole().clone())
    }
}

/// How HTML, MDX and Jekyll open and close a comment.
const COMMENTS: [[&str; 2]; 3] = [
    ["<!--", "-->"],
    ["{/*", "*/}"],
    ["{% comment %}", "{% endcomment %}"],
];

/// In the order of the page.
pub fn page(text: &str, kind: PageKind) -> Vec<Found> {
    let mut code = if kind == PageKind::Html {
        markdown::Code::default()
    } else {
        markdown::code(text)
    };
    if kind == PageKind::Plain {
        // Other backticks and tildes mean nothing there.
        code.fences
            .retain(|fence| fence.marking >= Marking::Scratch);
        code.inline.clear();
    }
    let scanner = Scanner::new(text, kind, code.fences, code.inline);
    let mut found = Scanner {
        indented: &code.indented,
        ..scanner
    }
    .run(0);
    found.sort_by_key(Found::start);
    if kind == PageKind::Plain {
        return found;
    }
    // A tag or a fence may be indented too, and is then what counts.
    code.indented.retain(|indented| {
        let next = found.partition_point(|other| other.start() < indented.whole.end);
        next == 0 || found[next - 1].whole().end <= indented.whole.start
    });
    found.extend(code.indented.into_iter().map(Found::Passage));
    found.sort_by_key(Found::start);
    found
}

struct Scanner<'a> {
    text: &'a str,
    kind: PageKind,
    fences: Peekable<IntoIter<Passage>>,
    inline_code: Peekable<IntoIter<Range<usize>>>,
    indented: &'a [Passage],
    /// Where each kind of comment is last closed. Past that, its opening is only text.
    last_closers: [Option<usize>; COMMENTS.len()],
    /// Whether the text is itself inside a comment or other code.
    is_hidden: bool,
    found: Vec<Found>,
}

impl<'a> Scanner<'a> {
    fn new(
        text: &'a str,
        kind: PageKind,
        fences: Vec<Passage>,
        inline_code: Vec<Range<usize>>,
    ) -> Scanner<'a> {
        Scanner {
            text,
            kind,
            fences: fences.into_iter().peekable(),
            inline_code: inline_code.into_iter().peekable(),
            indented: &[],
            last_closers: [None; COMMENTS.len()],
            is_hidden: false,
            found: Vec::new(),
        }
    }

    fn run(mut self, mut at: usize) -> Vec<Found> {
        let from = at;
        self.last_closers =
            COMMENTS.map(|[_, closer]| self.text[from..].rfind(closer).map(|last| from + last));
        while let Some(next) = self.text[at..].find(['<', '[', '{', '`', '~', ':']) {
            at += next;
            at = self.read_at(at).unwrap_or(at + 1);
        }
        self.found
    }

    /// Takes what starts here, and says where it ends.
    fn read_at(&mut self, at: usize) -> Option<usize> {
        if let Some(fence) = self.fence(at) {
            if fence.marking < Marking::Scratch {
                self.note_hidden(fence.whole.clone());
            }
            return Some(self.add(fence));
        }
        while self.inline_code.next_if(|code| code.start < at).is_some() {}
        if let Some(code) = self.inline_code.next_if(|code| code.start == at) {
            self.note_hidden(code.clone());
            return Some(code.end);
        }
        if let Some(end) = self.comment(at) {
            return Some(end);
        }
        if let Some(mut passage) =
            tags::forum(self.text, at).or_else(|| tags::component(self.text, at))
        {
            if passage.wrapping == Wrapping::Verbatim && self.kind != PageKind::Plain {
                passage.wrapping = Wrapping::Html;
            }
            return Some(self.add(passage));
        }
        if let Some(passage) =
            tags::shortcode(self.text, at).or_else(|| tags::directive(self.text, at))
        {
            return Some(self.add(passage));
        }
        self.html_tag(at)
    }

    fn add(&mut self, passage: Passage) -> usize {
        let end = passage.whole.end;
        self.found.push(Found::Passage(passage));
        end
    }

    fn fence(&mut self, at: usize) -> Option<Passage> {
        if self.kind == PageKind::Html {
            return None;
        }
        while self
            .fences
            .next_if(|fence| fence.whole.start < at)
            .is_some()
        {}
        // `strict` is the fence as CommonMark reads it, and `loose` as its author sees it.
        let strict = self.fences.next_if(|fence| fence.whole.start == at);
        let Some(mut loose) = markdown::fence_by_lines(self.text, at) else {
            // An unmarked fence that nothing closes is really the stray closing line of another.
            return strict.filter(|fence| {
                fence.marking != Marking::None || !self.text[at..].starts_with("```\n")
            });
        };
        if self.kind == PageKind::Plain && loose.marking < Marking::Scratch {
            return None;
        }
        let is_indented = || {
            let next = self.indented.partition_point(|code| code.whole.start <= at);
            next > 0 && self.indented[next - 1].whole.contains(&at)
        };
        match strict {
            // CommonMark knows the margin better, as that of a fence which starts a list's item.
            Some(strict) if strict.whole.end.abs_diff(loose.whole.end) <= 1 => return Some(strict),
            None if !self.is_hidden && !is_indented() => {
                loose.marking = loose.marking.min(Marking::Scratch)
            }
            _ => {}
        }
        Some(loose)
    }

    fn comment(&mut self, at: usize) -> Option<usize> {
        let form = COMMENTS
            .iter()
            .position(|[opener, _]| self.text[at..].starts_with(opener))?;
        let [opener, closer] = COMMENTS[form];
        let inside = at + opener.len();
        self.last_closers[form].filter(|last| *last >= inside)?;
        let words = inside..inside + self.text[inside..].find(closer)?;
        let end = words.end + closer.len();
        self.note_hidden(words.clone());
        self.found.push(Found::Comment(Comment {
            whole: at..end,
            words,
        }));
        Some(end)
    }

    fn html_tag(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        html::name(rest)?;
        let (token, length) = match self.kind {
            // A browser reads a tag that never ends to the end of the page.
            PageKind::Html => match html::token(rest) {
                Some(token) => token,
                None => return Some(self.text.len()),
            },
            PageKind::Markdown | PageKind::Plain => html::short_token(rest)?,
        };
        if let Token::StartTag(tag) = &token {
            if let Some(passage) = html::element(self.text, at, tag) {
                return Some(self.add(passage));
            }
            if html::is_script_as_list(&rest[length..], tag) {
                self.found.push(Found::List(at..at + length));
            }
        }
        if self.kind != PageKind::Html {
            return None;
        }
        if let Token::StartTag(tag) = &token
            && [&b"script"[..], b"style", b"textarea"].contains(&&**tag.name)
        {
            let mut end_tags = rest.match_indices("</").map(|(end, _)| end);
            let is_its_own = |end: &usize| {
                html::name(&rest[*end..])
                    .is_some_and(|name| name.as_bytes().eq_ignore_ascii_case(&tag.name))
            };
            return Some(at + end_tags.find(is_its_own).unwrap_or(rest.len()));
        }
        Some(at + length)
    }

    fn note_hidden(&mut self, range: Range<usize>) {
        let inside = &self.text[range.clone()];
        if self.is_hidden || !inside.contains("blocks") && !inside.contains("scratch") {
            return;
        }
        let scanner = Scanner::new(
            &self.text[..range.end],
            PageKind::Plain,
            Vec::new(),
            Vec::new(),
        );
        for found in (Scanner {
            is_hidden: true,
            ..scanner
        })
        .run(range.start)
        {
            if let Found::Passage(passage) = found
                && passage.marking == Marking::Standard
            {
                self.found.push(Found::Hidden(passage));
            }
        }
    }
}
