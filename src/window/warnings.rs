//! The strip under the stage that shows a project's warnings.

use std::sync::mpsc::{Receiver, channel};

use egui::{Align, Button, Context, Label, Layout, Panel, RichText, ScrollArea, Sense, Ui};

use super::theme;
use crate::check::{Depth, Review};
use crate::model::stack;

pub struct Warnings {
    /// The lines that have not been dismissed.
    text: String,
    colors: Colors,
    /// Says in the terminal what is found about colours.
    tell: fn(&str),
}

/// Looking for colours can mean drawing every costume, so it goes on beside the run.
enum Colors {
    BeforeFirstFrame(Vec<Review>),
    Due(Vec<Review>),
    Sought(Receiver<String>),
}

impl Warnings {
    pub fn new(reviews: Vec<Review>, tell: fn(&str)) -> Warnings {
        Warnings {
            text: reviews.iter().map(Review::told).collect(),
            colors: Colors::BeforeFirstFrame(reviews),
            tell,
        }
    }

    fn follow_colors(&mut self, context: &Context) {
        match &mut self.colors {
            Colors::BeforeFirstFrame(reviews) => {
                self.colors = Colors::Due(std::mem::take(reviews));
                context.request_repaint();
            }
            Colors::Due(reviews) => {
                self.colors = Colors::Sought(seek_colors(std::mem::take(reviews), context.clone()))
            }
            Colors::Sought(found) => {
                if let Ok(lines) = found.try_recv() {
                    (self.tell)(&lines);
                    self.text.push_str(&lines);
                }
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.follow_colors(ui.ctx());
        if self.text.is_empty() {
            return;
        }
        let height = ui.available_height() / 5.0;
        Panel::bottom("warnings")
            .resizable(false)
            .frame(theme::bar().fill(theme::NOTE))
            .show(ui, |ui| {
                let heading = ui.horizontal(|ui| {
                    ui.label(RichText::new("This may not do what you meant").strong());
                    // It never takes the keyboard's focus, where the space bar would press it in
                    // the middle of a game.
                    let button = Button::new("Dismiss").sense(Sense::CLICK);
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        ui.add(button).clicked()
                    })
                    .inner
                });
                let scroll = ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .auto_shrink([false, true]);
                scroll.show(ui, |ui| ui.add(Label::new(self.text.trim_end()).wrap()));
                if heading.inner {
                    self.text.clear();
                    ui.ctx().request_repaint();
                }
            });
    }
}

fn seek_colors(reviews: Vec<Review>, context: Context) -> Receiver<String> {
    let (sender, found) = channel();
    let seek = move || {
        let lines: String = reviews
            .iter()
            .map(|review| review.colors(Depth::Thorough))
            .collect();
        if !lines.is_empty() && sender.send(lines).is_ok() {
            context.request_repaint();
        }
    };
    // Where no thread can be had, the project still plays.
    let _ = std::thread::Builder::new()
        .stack_size(stack::THREAD_BYTES)
        .spawn(seek);
    found
}
