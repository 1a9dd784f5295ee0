//! Finds the translated wordings that a line is only a little off from: in endings, accents, small
//! words or kana.
//!
//! Every word that carries meaning must be there, so a free translation is near to nothing.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::spelling::{Index, Meaning, Spelling};
use super::{Language, Opcode, SLOT, SlotKind, fold, kin};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Slot,
    Word(Vec<char>),
}

/// A wording that is near, and how far off it is.
pub struct Near {
    pub spelling: Spelling,
    pub cost: u32,
}

const ENDING: u32 = 1;
const SMALL_WORD: u32 = 2;
const MOST_COST: u32 = 4;
const LONG_WORD: usize = 6;
const NEVER: u32 = 1000;
/// Small words that turn a meaning round.
static NEGATIONS: LazyLock<Vec<Vec<char>>> = LazyLock::new(|| {
    words("ne nem no non not nao nie nu ei ej nid ddim не ни ні δεν μη μην لا לא אל 안")
});
/// How "flag" starts in Scratch's languages. A lesson that cannot show the icon spells it out.
static FLAGS: LazyLock<Vec<Vec<char>>> = LazyLock::new(|| {
    words(
        "bandeir bander bandier baner bayra bender drapea fahne flag haki karog lipp steag stegul veliav vlag vlajk \
         zastav zaszl σημαι знам прапор флаг 旗 깃발 علم דגל",
    )
});

/// Words for the arrows of the two `turn` blocks. Lessons keep them from the language that they
/// were translated from.
static RIGHT: LazyLock<Vec<Vec<char>>> = LazyLock::new(|| {
    words(
        "cw right derecha desno destra direita doprava dreapta dreta droite hoger høgre højre høyre jobbra kanan \
         oikealle prawo rechts vpravo δεξια вправо надясно направо праворуч",
    )
});
static LEFT: LazyLock<Vec<Vec<char>>> = LazyLock::new(|| {
    words(
        "ccw left balra doleva esquerda esquerra gauche izquierda kiri levo lewo lijevo links sinistra stanga \
         vanster vasemmalle venstre vlevo αριστερα влево вліво ліворуч налево наліво наляво",
    )
});
/// How "seconds" starts where it is not cut short to these words' first three letters.
static SECONDS: LazyLock<Vec<Vec<char>>> =
    LazyLock::new(|| words("second secund segon segund sekund sekunt секунд"));

fn words(text: &str) -> Vec<Vec<char>> {
    text.split(' ').map(|word| word.nfd().collect()).collect()
}

/// A text's words, folded and without accents. Each Chinese or Japanese character is one.
pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (at, piece) in text.split(SLOT).enumerate() {
        tokens.extend((at > 0).then_some(Token::Slot));
        for word in piece.split_whitespace().map(fold) {
            let is_accent = |letter: &char| is_combining_mark(*letter) && *letter < '\u{370}';
            let mut letters = Vec::new();
            for letter in word.chars() {
                match letter.is_ascii() || is_unspaced(letter) {
                    true => letters.push(letter),
                    false => letters.extend(letter.nfd().filter(|letter| !is_accent(letter))),
                }
            }
            tokens.extend(
                letters
                    .chunk_by(|a, b| !is_unspaced(*a) && !is_unspaced(*b))
                    .map(|word| Token::Word(word.to_vec())),
            );
        }
    }
    tokens
}

fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

impl Token {
    fn letters(&self) -> &[char] {
        if let Token::Word(letters) = self {
            letters
        } else {
            &[]
        }
    }

    fn is_hiragana(&self) -> bool {
        matches!(self.letters(), ['\u{3041}'..='\u{309f}'])
    }

    fn is_kanji(&self) -> bool {
        matches!(self.letters(), ['\u{3400}'..='\u{9fff}'])
    }

    /// A preposition, an article or a particle. `x`, `y` and the Cyrillic letters like them name
    /// axes.
    fn is_small(&self) -> bool {
        let letters = self.letters();
        let is_axis = matches!(letters, ['x' | 'y' | 'х']);
        self.is_hiragana()
            || (1..=3).contains(&letters.len())
                && letters
                    .iter()
                    .all(|it| it.is_alphabetic() && !is_unspaced(*it))
                && !is_axis
                && !NEGATIONS
                    .iter()
                    .any(|word| word[0] == letters[0] && word == letters)
    }

    /// The same in every form of a word.
    fn stem(&self) -> Option<Stem> {
        (*self != Token::Slot && !self.is_small() && !self.means_seconds()).then(|| self.start())
    }

    fn start(&self) -> Stem {
        match self.letters() {
            // Cyrillic has letters that look like the axes' names.
            ['х'] => [Some('x'), None],
            ['у'] => [Some('y'), None],
            letters => [0, 1].map(|at| letters.get(at).copied()),
        }
    }

    /// Its stem, and the stem that a long word has when its second letter is left out.
    fn stems(&self) -> Option<[Stem; 2]> {
        let stem = self.stem()?;
        let letters = self.letters();
        Some([
            stem,
            if letters.len() >= LONG_WORD {
                [stem[0], Some(letters[2])]
            } else {
                stem
            },
        ])
    }

    fn means_seconds(&self) -> bool {
        SECONDS
            .iter()
            .any(|word| self.letters().starts_with(word) || self.letters() == &word[..3])
    }

    /// Whether it is the `official` word or icon in other letters.
    fn stands_for(&self, official: &Token) -> bool {
        let is_icon = |icon: &str| official.letters().iter().copied().eq(icon.chars());
        let is_among = |words: &[Vec<char>]| words.iter().any(|word| word == self.letters());
        match official.letters() {
            ['x' | 'y'] => self.start() == official.start(),
            ['@', ..] => {
                is_icon("@turnright") && is_among(&RIGHT) || is_icon("@turnleft") && is_among(&LEFT)
            }
            _ => official.means_seconds() && self.means_seconds(),
        }
    }

    fn names_the_flag(&self) -> bool {
        FLAGS.iter().any(|flag| self.letters().starts_with(flag))
    }

    fn cost_as(&self, official: &Token) -> u32 {
        let (own, theirs) = (self.letters(), official.letters());
        let (common, longer) = (
            own.iter().zip(theirs).take_while(|(a, b)| a == b).count(),
            own.len().max(theirs.len()),
        );
        let is_inflected = common >= 4 && common + 3 >= longer
            || common >= LONG_WORD
                && common + 5 >= longer
                && common + 3 >= own.len().min(theirs.len())
            || common >= 3 && common == own.len() && theirs.len() >= LONG_WORD;
        // A letter near the start makes another word, as it does `replace` of `place`.
        let is_slip = || {
            let is_past_the_start = common >= 2 || common == 1 && own.len() < theirs.len();
            is_past_the_start
                && longer >= LONG_WORD
                && strsim::levenshtein(&String::from_iter(own), &String::from_iter(theirs)) == 1
        };
        match self == official {
            true => 0,
            false if is_inflected || is_slip() || self.stands_for(official) => ENDING,
            false => NEVER,
        }
    }
}

struct Wording {
    meaning: &'static str,
    text: &'static str,
    tokens: Vec<Token>,
    /// Those of the words that a line must have.
    stems: Vec<[Stem; 2]>,
}

type Stem = [Option<char>; 2];
type PlacesByStem = FxHashMap<Stem, Vec<usize>>;

/// Every translated block.
static WORDINGS: LazyLock<(Vec<Wording>, PlacesByStem)> = LazyLock::new(|| {
    let rows = Language::all()
        .flat_map(Language::rows)
        .filter(|(meaning, _)| !meaning.starts_with('='));
    let slotted = |text: &str| {
        ["%1", "%2", "%3"]
            .iter()
            .fold(text.to_owned(), |text, slot| {
                text.replace(slot, SLOT.encode_utf8(&mut [0; 4]))
            })
    };
    let wording = |(meaning, text), worded: &str| {
        let tokens = tokens(&slotted(worded));
        let words = tokens
            .iter()
            .skip(usize::from(takes_any_verb(meaning, &tokens)));
        let stems = words
            .filter(|word| !word.letters().starts_with(&['@', 't']))
            .filter_map(Token::stems)
            .collect();
        Wording {
            meaning,
            text,
            stems,
            tokens,
        }
    };
    let mut wordings: Vec<_> = rows.map(|row| wording(row, row.1)).collect();
    wordings.extend(
        Language::all()
            .flat_map(kin::of)
            .map(|kin| wording(kin.row, &kin.text)),
    );
    let mut places = FxHashMap::<_, Vec<usize>>::default();
    for (at, wording) in wordings.iter().enumerate() {
        wording
            .stems
            .iter()
            .flatten()
            .for_each(|stem| places.entry(*stem).or_default().push(at));
        // A wording of small words alone is found by the first.
        if wording.stems.is_empty() {
            places
                .entry(wording.tokens.first().map(Token::start).unwrap_or_default())
                .or_default()
                .push(at);
        }
    }
    (wordings, places)
});

/// "… in the direction (90)" is one block whatever its verb, where a small word leads from the verb
/// to the noun.
fn takes_any_verb(meaning: &str, official: &[Token]) -> bool {
    meaning == Opcode::PointInDirection.spec().id
        && matches!(official, [verb, small, .., noun, Token::Slot]
            if verb.stem().is_some() && small.is_small() && !small.is_hiragana() && noun.letters().len() >= LONG_WORD)
}

/// In English a slip stays an error, so a line that may be English is near to nothing.
fn may_be_english(written: &[Token]) -> bool {
    static KEYS: LazyLock<Vec<&str>> =
        LazyLock::new(|| Index::english().all().map(|(key, _)| key).collect());
    let key: String = written
        .iter()
        .flat_map(|token| {
            if *token == Token::Slot {
                &[SLOT]
            } else {
                token.letters()
            }
        })
        .collect();
    key.is_ascii()
        && KEYS.iter().any(|&english| {
            let is_slip = || strsim::osa_distance(english, &key) <= (key.len() / 4).clamp(1, 4);
            english.ends_with(SLOT) && key.starts_with(english)
                || english.len().abs_diff(key.len()) <= 4 && is_slip()
        })
}

pub fn near(written: &[Token]) -> Vec<Near> {
    if written.len() > 30 || may_be_english(written) {
        return Vec::new();
    }
    let (wordings, places) = &*WORDINGS;
    let slots = |tokens: &[Token]| tokens.iter().filter(|token| **token == Token::Slot).count();
    let first = written
        .first()
        .filter(|token| token.is_small())
        .map(Token::start);
    let sought = written.iter().filter_map(Token::stem).chain(first);
    let sharing: FxHashSet<_> = sought
        .filter_map(|stem| places.get(&stem))
        .flatten()
        .collect();
    let mut sharing: Vec<_> = sharing
        .into_iter()
        .filter(|at| slots(&wordings[**at].tokens) == slots(written))
        .collect();
    sharing.sort_unstable();
    let near = |wording: &Wording| {
        let cost = cost(written, wording);
        let spelling = (cost <= MOST_COST)
            .then(|| Spelling::of(wording.meaning, wording.text))
            .flatten()?;
        (spelling.meaning != Meaning::Block(Opcode::Define)).then_some(Near { spelling, cost })
    };
    let stems: Vec<_> = written.iter().map(Token::start).collect();
    // Only kana and the spelt-out flag stand for words of another stem.
    let is_free = written
        .iter()
        .any(|token| token.is_hiragana() || token.names_the_flag());
    let has_every_word = |wording: &&Wording| {
        is_free
            || wording
                .stems
                .iter()
                .all(|either| either.iter().any(|stem| stems.contains(stem)))
    };
    sharing
        .into_iter()
        .map(|at| &wordings[*at])
        .filter(has_every_word)
        .filter_map(near)
        .collect()
}

fn cost(written: &[Token], wording: &Wording) -> u32 {
    let (official, opcode) = (
        &wording.tokens[..],
        Opcode::from_id(wording.meaning.split('=').next().unwrap_or_default()),
    );
    if opcode == Some(Opcode::WhenFlag)
        && written.len() <= 8
        && written.iter().any(Token::names_the_flag)
    {
        let is_shared = |own: &Token| {
            own.stem().is_some()
                && !own.names_the_flag()
                && official.iter().any(|word| own.cost_as(word) < NEVER)
        };
        let is_english = |own: &Token| {
            ["when", "clicked", "green"]
                .iter()
                .any(|word| own.letters().iter().copied().eq(word.chars()))
        };
        return if written.iter().any(is_shared) && !written.iter().any(is_english) {
            SMALL_WORD
        } else {
            NEVER
        };
    }
    if takes_any_verb(wording.meaning, official)
        && written.len() == official.len()
        && written[0].stem().is_some()
    {
        let rest: u32 = written
            .iter()
            .zip(official)
            .skip(1)
            .map(|(own, word)| own.cost_as(word))
            .sum();
        if rest < NEVER {
            return rest + written[0].cost_as(&official[0]).min(SMALL_WORD);
        }
    }
    if wording.stems.is_empty() {
        return if written == official { ENDING } else { NEVER };
    }
    // In a condition an extra word may be a `not`. Where a word is swapped, `by` may have become
    // `to`.
    let may_add = opcode.is_some_and(|opcode| {
        !opcode.shape().reports()
            && opcode
                .spec()
                .slots
                .iter()
                .all(|slot| slot.kind != SlotKind::Condition)
    });
    let may_swap = matches!(
        opcode,
        Some(Opcode::GoToXy | Opcode::GlideToXy | Opcode::Move | Opcode::PlayUntilDone)
    ) || official.iter().any(Token::is_hiragana);
    let extra = |at: usize| match &written[at] {
        token if token.is_small() && may_add && at > 0 => SMALL_WORD,
        token
            if opcode == Some(Opcode::Repeat)
                && at + 1 == written.len()
                && (1..=6).contains(&token.letters().len()) =>
        {
            SMALL_WORD
        }
        _ => NEVER,
    };
    let aligned = |adds: bool, drops: bool| {
        // For each count of written tokens and of official ones, the least that it costs to read
        // the one as the other.
        let mut costs = vec![vec![NEVER; official.len() + 1]; written.len() + 1];
        costs[0][0] = 0;
        for (own, theirs) in (0..=written.len())
            .flat_map(|own| (0..=official.len()).map(move |theirs| (own, theirs)))
        {
            let so_far = costs[own][theirs];
            let mut reach = |own: usize, theirs: usize, cost: u32| {
                costs[own][theirs] = costs[own][theirs].min(so_far + cost)
            };
            if let Some(word) = official.get(theirs) {
                reach(
                    own,
                    theirs + 1,
                    if drops && word.is_small() {
                        SMALL_WORD
                    } else {
                        NEVER
                    },
                );
                written
                    .get(own)
                    .inspect(|token| reach(own + 1, theirs + 1, token.cost_as(word)));
                let kana = written[own..]
                    .iter()
                    .take(3)
                    .take_while(|token| word.is_kanji() && token.is_hiragana())
                    .count();
                (1..=kana).for_each(|kana| reach(own + kana, theirs + 1, SMALL_WORD));
            }
            if adds && own < written.len() {
                reach(own + 1, theirs, extra(own));
            }
        }
        costs[written.len()][official.len()]
    };
    if may_swap {
        aligned(true, true)
    } else {
        aligned(true, false).min(aligned(false, true))
    }
}
