//! The declarations that draw: shapes, pixel art and tile maps.

use rustc_hash::FxHashMap;

use super::declaration::{Declaration, Keyword, Phrase};
use crate::model::diagnostic::{Diagnostic, Span, excerpt};
use crate::model::project::{Figure, Shape, TileFlags, TileMap};
use crate::model::value::Rgb;
use crate::text::line::written::{css_color, css_color_names};
use crate::text::size::Tally;

type Colors = FxHashMap<String, Rgb>;

pub fn color(phrase: &Phrase, colors: &Colors) -> Result<[u8; 4], Diagnostic> {
    let named = colors
        .get(&phrase.text.to_lowercase())
        .map(|Rgb([red, green, blue])| [*red, *green, *blue, 255]);
    named.or_else(|| css_color(&phrase.text)).ok_or_else(|| {
        let error = Diagnostic::error(
            phrase.span,
            format!("`{}` is not a colour", excerpt(&phrase.text)),
        );
        error
            .hint("colours are CSS colours, like `gold` or `#8b5a2b`")
            .suggest(
                &phrase.text,
                colors.keys().map(String::as_str).chain(css_color_names()),
            )
    })
}

/// The shapes that one declaration draws.
pub fn shapes(
    declaration: &Declaration,
    source: &str,
    colors: &Colors,
    tally: &mut Tally,
) -> Result<Vec<Shape>, Diagnostic> {
    if let Some(name) = declaration
        .name
        .as_ref()
        .filter(|_| declaration.keyword != Keyword::Text)
    {
        let error = Diagnostic::error(
            name.span,
            format!("`@{}` takes only attributes", declaration.keyword.word()),
        );
        return Err(error.hint("they are written like `width=20`"));
    }
    if declaration.keyword == Keyword::Pixels {
        return pixels(declaration, source, colors, tally);
    }
    let place = |key| {
        declaration
            .get(key, Phrase::steps)
            .map(Option::unwrap_or_default)
    };
    let middle = [place("x")?, place("y")?];
    let length = |key| declaration.need(key, Phrase::length);
    let figure = match declaration.keyword {
        Keyword::Rect | Keyword::Ellipse => {
            declaration.allow(&["x", "y", "width", "height", "fill"])?;
            let size = [length("width")?, length("height")?];
            if declaration.keyword == Keyword::Rect {
                Figure::Rect { middle, size }
            } else {
                Figure::Ellipse { middle, size }
            }
        }
        Keyword::Circle => {
            declaration.allow(&["x", "y", "radius", "fill"])?;
            Figure::Ellipse {
                middle,
                size: [2.0 * length("radius")?; 2],
            }
        }
        Keyword::Line => {
            declaration.allow(&["from", "to", "width", "fill"])?;
            let width = declaration.get("width", Phrase::length)?.unwrap_or(1.0);
            Figure::Line {
                from: declaration.need("from", Phrase::point)?,
                to: declaration.need("to", Phrase::point)?,
                width,
            }
        }
        Keyword::Polygon => {
            declaration.allow(&["points", "fill"])?;
            let points = declaration.need("points", Phrase::points)?;
            if points.len() < 3 {
                return Err(Diagnostic::error(
                    declaration.span,
                    "a polygon needs at least three points",
                ));
            }
            Figure::Polygon(points)
        }
        _ => {
            declaration.allow(&["x", "y", "size", "fill"])?;
            let size = declaration.get("size", Phrase::length)?.unwrap_or(24.0);
            Figure::Text {
                middle,
                size,
                text: declaration.name()?.text.clone(),
            }
        }
    };
    let fill = declaration
        .get("fill", |fill| color(fill, colors))?
        .unwrap_or([0, 0, 0, 255]);
    Ok(vec![Shape { figure, fill }])
}

fn pixels(
    declaration: &Declaration,
    source: &str,
    colors: &Colors,
    tally: &mut Tally,
) -> Result<Vec<Shape>, Diagnostic> {
    let scale = declaration.get("scale", Phrase::length)?.unwrap_or(1.0);
    // `y=yellow` is a letter of the picture, and `y=10` its place.
    let place = |key| declaration.get(key, Phrase::steps).ok().flatten();
    let own: Vec<_> = ["scale"]
        .into_iter()
        .chain(["x", "y"].into_iter().filter(|key| place(*key).is_some()))
        .collect();
    let [x, y] = ["x", "y"].map(|key| place(key).unwrap_or_default());
    let legend = declaration.legend(&own)?;
    let legend = legend
        .into_iter()
        .map(|(letter, name)| Ok((letter, color(name, colors)?)))
        .collect::<Result<_, _>>()?;
    let (columns, cells) = grid(declaration, &legend, source, tally)?;
    let rows = cells.len() / columns;
    let mut shapes = Vec::new();
    for (row, cells) in cells.chunks(columns).enumerate() {
        let mut column = 0;
        for run in cells.chunk_by(|a, b| a == b) {
            let across = (2 * column + run.len()) as f64 - columns as f64;
            let middle = [
                x + across * scale / 2.0,
                y + (rows as f64 - (2 * row + 1) as f64) * scale / 2.0,
            ];
            shapes.extend(run[0].map(|fill| Shape {
                figure: Figure::Rect {
                    middle,
                    size: [run.len() as f64 * scale, scale],
                },
                fill,
            }));
            column += run.len();
        }
    }
    Ok(shapes)
}

/// A tile map, given the names of the sprite's costumes, with none for those that are maps
/// themselves.
pub fn tile_map(
    declaration: &Declaration,
    source: &str,
    costumes: &[Option<String>],
    tally: &mut Tally,
) -> Result<TileMap, Diagnostic> {
    let tiles = || {
        costumes
            .iter()
            .zip(1..)
            .filter_map(|(tile, number)| Some((tile.as_deref()?, number)))
    };
    let number = |name: &Phrase| {
        tiles()
            .find(|(tile, _)| *tile == name.text)
            .map(|(_, number)| number)
            .ok_or_else(|| {
                let error = Diagnostic::error(
                    name.span,
                    format!("this sprite has no tile `{}`", excerpt(&name.text)),
                );
                error
                    .hint("a tile is a costume of the same sprite")
                    .suggest(&name.text, tiles().map(|(tile, _)| tile))
            })
    };
    let legend = declaration
        .legend(&["size"])?
        .into_iter()
        .map(|(letter, name)| Ok((letter, number(name)?)))
        .collect::<Result<_, _>>()?;
    let (columns, cells) = grid(declaration, &legend, source, tally)?;
    Ok(TileMap {
        size: declaration.need("size", Phrase::length)?,
        columns,
        cells: cells.into_iter().map(Option::unwrap_or_default).collect(),
    })
}

pub fn flags(phrase: &Phrase) -> Result<TileFlags, Diagnostic> {
    let bit = |flag: &str| {
        flag.trim()
            .parse::<u8>()
            .ok()
            .filter(|flag| *flag < 8)
            .map(|flag| 1 << flag)
    };
    let bits = phrase
        .text
        .split(',')
        .try_fold(0, |bits, flag| Some(bits | bit(flag)?));
    bits.map(TileFlags).ok_or_else(|| {
        Diagnostic::error(
            phrase.span,
            "flags are numbers from 0 to 7, like `flags=0,2`",
        )
    })
}

/// The number of columns, and the cells row by row. Short rows end in empty cells.
fn grid<T: Copy>(
    declaration: &Declaration,
    legend: &FxHashMap<char, T>,
    source: &str,
    tally: &mut Tally,
) -> Result<(usize, Vec<Option<T>>), Diagnostic> {
    let columns = declaration
        .rows
        .iter()
        .map(|row| source[row.range()].chars().count())
        .max()
        .unwrap_or(0);
    if columns == 0 {
        return Err(Diagnostic::error(
            declaration.span,
            format!(
                "`@{}` needs rows under it, like `| .rr.`",
                declaration.keyword.word()
            ),
        ));
    }
    let most = crate::model::limits::COSTUME_SIDE as usize;
    if columns > most || declaration.rows.len() > most {
        return Err(Diagnostic::error(
            declaration.span,
            format!("a grid may have at most {most} rows and columns"),
        ));
    }
    tally.add_items(columns * declaration.rows.len(), declaration.span)?;
    let mut cells = Vec::new();
    for (number, row) in declaration.rows.iter().enumerate() {
        for (at, letter) in source[row.range()].char_indices() {
            let cell = legend.get(&letter).copied();
            if cell.is_none() && letter != '.' && !letter.is_whitespace() {
                let start = row.start as usize + at;
                let error = Diagnostic::error(
                    Span::new(start, start + letter.len_utf8()),
                    format!("nothing says what `{letter}` stands for"),
                );
                return Err(error.hint(format!(
                    "add `{letter}=...` to the `@{}` line, or write `.` for nothing",
                    declaration.keyword.word()
                )));
            }
            cells.push(cell);
        }
        cells.resize((number + 1) * columns, None);
    }
    Ok((columns, cells))
}
