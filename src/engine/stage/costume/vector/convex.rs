//! Covers a convex shape, which has one left and one right side at every height.
//!
//! This is not a faster way to the same pixels. Chromium's pixels for a convex shape differ from
//! those of any other in two ways: its sides are rounded to 16ths of a pixel, and a gentle corner
//! is put off until the end of its row.

use std::collections::VecDeque;

use super::coverage::{Coverage, Share, Side, level_of};
use super::edge::{Edge, Fixed, ONE, ceil, floor, multiply, snap};
use super::sweep::Limits;

/// `edges` are in the order in which they begin.
pub fn cover(edges: Vec<Edge>, limits: Limits, coverage: &mut Coverage<'_>) {
    let Some(mut slicer) = Slicer::new(edges, limits) else {
        return;
    };
    while let Some(slice) = slicer.next_slice() {
        slice.add_to(coverage);
    }
}

/// A part of the shape that lies within one row and has straight sides.
struct Slice {
    top: Fixed,
    height: Fixed,
    /// The left and the right one.
    sides: [Side; 2],
    is_box: bool,
}

impl Slice {
    fn add_to(self, coverage: &mut Coverage<'_>) {
        coverage.go_to(self.top);
        if self.is_box {
            return coverage.add_box(self.sides[0].top_x, self.sides[1].top_x, self.height);
        }
        let round = |x| snap(x, ONE / 16);
        let [left, right] = self.sides.map(|side| Side {
            top_x: round(side.top_x),
            bottom_x: round(side.bottom_x),
            ..side
        });
        let share = if self.height == ONE {
            Share::Alone
        } else {
            Share::Summed
        };
        coverage.add_trapezoid(left, right, level_of(self.height), share);
    }
}

/// Cuts a shape at each row and at each corner, from the top down.
struct Slicer {
    /// The edges on the left and on the right.
    sides: [Edge; 2],
    /// The edges further down, the next one first.
    waiting: VecDeque<Edge>,
    limits: Limits,
    y: Fixed,
    /// The height down to which both sides keep their slopes.
    corner: Fixed,
}

impl Slicer {
    fn new(edges: Vec<Edge>, limits: Limits) -> Option<Slicer> {
        let mut waiting = VecDeque::from(edges);
        waiting.retain(|edge| edge.piece.top < limits.bottom);
        let mut sides = [waiting.pop_front()?, waiting.pop_front()?];
        let y = sides[1].piece.top;
        catch_up(&mut sides[0], y);
        Some(Slicer {
            sides,
            waiting,
            limits,
            y,
            corner: y,
        })
    }

    fn next_slice(&mut self) -> Option<Slice> {
        let top = self.y;
        if top >= self.limits.bottom {
            return None;
        }
        if top == self.corner {
            self.turn_corner()?;
        }
        self.y = self.corner.min(floor(top) + ONE);
        let height = self.y - top;
        let tops = self.sides.each_ref().map(|edge| edge.x);
        for edge in &mut self.sides {
            edge.x += multiply(edge.piece.slope, height);
        }
        if self.y == self.corner {
            self.keep_within_limits();
        }
        let side = |at: usize| {
            let edge = &self.sides[at];
            Side {
                top_x: tops[at],
                bottom_x: edge.x,
                steepness: edge.piece.steepness,
            }
        };
        let is_box = self.sides.iter().all(|edge| edge.piece.slope == 0);
        Some(Slice {
            top,
            height,
            sides: [side(0), side(1)],
            is_box,
        })
    }

    /// Puts both sides on the pieces that go on below this height. None where the shape ends.
    fn turn_corner(&mut self) -> Option<()> {
        for edge in &mut self.sides {
            while edge.piece.bottom <= self.y {
                if !edge.advance() {
                    *edge = self.waiting.pop_front()?;
                }
                catch_up(edge, self.y);
            }
        }
        self.sides.sort_by_key(|edge| (edge.x, edge.piece.slope));
        self.keep_within_limits();
        self.corner = self.next_corner().min(self.limits.bottom);
        Some(())
    }

    /// Sides that turn within a pixel of each other make one corner. It is gentle if each of them
    /// bends gently into the waiting edge that is on its side.
    fn next_corner(&self) -> Fixed {
        let height = self.sides[0].piece.bottom.min(self.sides[1].piece.bottom);
        let turning = self
            .sides
            .iter()
            .filter(|edge| edge.piece.bottom <= height + ONE);
        let count = turning.clone().count();
        let mut successors: Vec<&Edge> = self.waiting.iter().take(count).collect();
        successors.sort_by_key(|edge| edge.x);
        let gentle = turning
            .zip(successors)
            .filter(|(edge, successor)| edge.bends_gently(successor));
        if gentle.count() == count {
            ceil(height)
        } else {
            height
        }
    }

    fn keep_within_limits(&mut self) {
        let [left, right] = &mut self.sides;
        left.x = left.x.max(self.limits.left);
        right.x = right.x.min(self.limits.right);
    }
}

/// Moves an edge from the top of its piece to a height.
fn catch_up(edge: &mut Edge, y: Fixed) {
    edge.x += multiply(edge.piece.slope, y - edge.piece.top);
}
