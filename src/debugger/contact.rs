//! Why a sprite touches something, or does not.

use super::why::Reason;
use crate::engine::compile::SpriteId;
use crate::engine::stage::{Bounds, Point, Stage, gap};
use crate::engine::vm::{Machine, TargetId};
use crate::model::diagnostic::{counted, excerpt, printable};
use crate::model::value::{Rgb, Value};
use crate::replay::subject::name_of;
use crate::text::color_name;

/// One question of sensing, asked of a copy of the stage.
pub struct Inquiry<'a> {
    machine: &'a Machine,
    stage: Stage,
    asker: TargetId,
    name: String,
}

impl<'a> Inquiry<'a> {
    pub fn new(machine: &'a Machine, asker: TargetId) -> Inquiry<'a> {
        let name = name_of(
            machine.target(asker).identity(),
            machine.playable().project(),
        );
        Inquiry {
            machine,
            stage: machine.stage().clone(),
            asker,
            name,
        }
    }

    /// `what` is the value of the block's menu.
    pub fn touching(mut self, what: &str) -> Reason {
        let name = &self.name;
        let other = printable(&excerpt(what));
        let sprite = match (what, self.machine.playable().project().sprite_index(what)) {
            ("_edge_", _) => return self.edge(),
            ("_mouse_", _) => {
                let mouse = self.machine.mouse_point();
                return match self.stage.touches_point(self.asker, mouse) {
                    true => meeting(format!("{name} and the mouse-pointer"), vec![mouse]),
                    false => self.apart(None, &[mouse], "the mouse-pointer"),
                };
            }
            (_, None) => return Reason::plain(format!("There is no sprite `{other}`.")),
            (_, Some(index)) => SpriteId(index as u32),
        };
        let contact = self
            .stage
            .contact_with_sprite(self.asker, TargetId::at(sprite.index()));
        let others = self
            .machine
            .targets()
            .filter(|view| view.sprite() == sprite && view.id != self.asker);
        let (shown, hidden): (Vec<_>, Vec<_>) = others.partition(|view| view.is_visible());
        if !contact.is_empty() {
            meeting(format!("{name} and {other}"), contact)
        } else if !self.stage.drawable(self.asker).is_visible() {
            Reason::plain(format!(
                "{name} is hidden, and a hidden sprite touches no sprite."
            ))
        } else if shown.is_empty() && hidden.is_empty() {
            Reason::plain(format!(
                "A sprite does not touch itself, and {other} has no clone."
            ))
        } else if shown.is_empty() {
            Reason::plain(format!(
                "{other} is hidden, and nothing touches a hidden sprite."
            ))
        } else {
            let theirs: Vec<_> = shown
                .iter()
                .flat_map(|view| self.stage.points_of(view.id, None))
                .collect();
            self.apart(None, &theirs, &other)
        }
    }

    fn edge(mut self) -> Reason {
        let own = self.stage.hull_bounds(self.asker);
        let edge = Bounds::STAGE;
        let sides = [
            (own.left - edge.left, "left"),
            (edge.right - own.right, "right"),
            (own.bottom - edge.bottom, "bottom"),
            (edge.top - own.top, "top"),
        ];
        let (room, side) = sides
            .into_iter()
            .reduce(|a, b| if b.0 < a.0 { b } else { a })
            .unwrap_or(sides[0]);
        let how = if room < 0.0 {
            "reaches past"
        } else {
            "is short of"
        };
        Reason::plain(format!(
            "{} {how} the {side} edge by {}.",
            self.name,
            steps(room.abs())
        ))
    }

    /// `own` is the first colour of `color is touching`.
    pub fn color(mut self, sought: Rgb, own: Option<Rgb>) -> Reason {
        let contact = self.stage.contact_with_color(self.asker, sought, own);
        let name = &self.name;
        if !contact.is_empty() {
            return meeting(format!("{name} and {}", color_name(sought)), contact);
        }
        let mine = self.stage.points_of(self.asker, own);
        let colors = self.stage.colors_of(self.asker);
        if let Some(own) = own.filter(|_| mine.is_empty() && !colors.is_empty()) {
            let mut text = format!(
                "{name} has no {} of its own, and the first colour must be the sprite's.",
                color_name(own)
            );
            if colors.iter().any(|color| color.passes_for_own(sought)) {
                text += &format!(
                    " It does have {}: swap the two colours.",
                    color_name(sought)
                );
            } else if let Some(nearest) = colors.iter().min_by_key(|color| color.distance(own)) {
                text += &format!(" Its nearest is {}.", differing(*nearest, own));
            }
            return Reason::plain(text);
        }
        let around = self.stage.colors_around(self.asker);
        let theirs: Vec<_> = around
            .iter()
            .filter(|(_, color)| color.passes_for(sought))
            .map(|(point, _)| *point)
            .collect();
        let nearest = |colors: &mut dyn Iterator<Item = Rgb>| {
            colors.min_by_key(|color| color.distance(sought))
        };
        let covered: rustc_hash::FxHashSet<_> = mine.iter().collect();
        let under = nearest(
            &mut around
                .iter()
                .filter(|(point, _)| covered.contains(point))
                .map(|(_, color)| *color),
        );
        let mut reason = match nearest(&mut around.iter().map(|(_, color)| *color))
            .filter(|_| theirs.is_empty())
        {
            Some(color) => Reason::plain(format!(
                "Nothing else on the stage is {}. The nearest colour there is {}.",
                color_name(sought),
                differing(color, sought)
            )),
            None => self.apart(own, &theirs, &color_name(sought)),
        };
        if let Some(color) = under {
            reason.text += &format!(
                " The nearest colour under {name} is {}.",
                differing(color, sought)
            );
        }
        reason
    }

    fn apart(&self, own: Option<Rgb>, theirs: &[Point], other: &str) -> Reason {
        let mine = self.stage.points_of(self.asker, own);
        let name = &self.name;
        match gap(&mine, theirs) {
            Some((distance, [from, to])) => Reason {
                points: vec![from, to],
                ..Reason::plain(format!(
                    "The gap between {name} and {other} is {}, from {} to {}.",
                    steps(distance),
                    at(from),
                    at(to)
                ))
            },
            None => Reason::plain(format!(
                "{} has no pixel on the stage.",
                if mine.is_empty() { name } else { other }
            )),
        }
    }
}

fn meeting(who: String, points: Vec<Point>) -> Reason {
    let bounds = Bounds::of_points(points.iter().map(|point| point.map(f64::from)));
    let range = |low: f64, high: f64| {
        if low == high {
            low.to_string()
        } else {
            format!("{low} to {high}")
        }
    };
    let text = format!(
        "{who} overlap at {}: x {}, y {}.",
        counted(points.len(), "pixel"),
        range(bounds.left, bounds.right),
        range(bounds.bottom, bounds.top)
    );
    Reason {
        points,
        ..Reason::plain(text)
    }
}

fn at([x, y]: Point) -> String {
    format!("x {x}, y {y}")
}

fn steps(distance: f64) -> String {
    let rounded = (distance * 10.0).round() / 10.0;
    format!(
        "{} step{}",
        Value::Number(rounded),
        if rounded == 1.0 { "" } else { "s" }
    )
}

/// `#f01000, with 15 less red and 16 more green`.
fn differing(color: Rgb, wanted: Rgb) -> String {
    let channels = color
        .0
        .into_iter()
        .zip(wanted.0)
        .zip(["red", "green", "blue"])
        .filter(|((has, wanted), _)| has != wanted);
    let parts = channels.map(|((has, wanted), name)| {
        format!(
            "{} {} {name}",
            has.abs_diff(wanted),
            if has > wanted { "more" } else { "less" }
        )
    });
    format!(
        "{}, with {}",
        color_name(color),
        parts.collect::<Vec<_>>().join(", ")
    )
}
