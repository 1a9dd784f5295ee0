//! Sweeps down a convex shape, which has one left and one right side at every height.
//!
//! This is not a faster way to the same pixels. Chromium treats convex shapes apart, rounds their sides to 16ths of a
//! pixel, and lets a gently bending side run on to the end of its row.

use super::coverage::{Coverage, Share, Side, level_of};
use super::edge::{Edge, Fixed, ONE, ceil, floor, multiply, snap};
use super::sweep::Limits;

/// `edges` are in the order in which they begin.
pub fn cover(edges: Vec<Edge>, limits: Limits, coverage: &mut Coverage<'_>) {
    let mut waiting = edges.into_iter();
    let (Some(mut left), Some(mut right)) = (waiting.next(), waiting.next()) else { return };
    let mut y = left.piece.top.max(right.piece.top);
    left.x += multiply(left.piece.slope, y - left.piece.top);
    while y < limits.bottom {
        for side in [&mut left, &mut right] {
            while side.piece.bottom <= y {
                if !side.advance() {
                    let Some(next) = waiting.next().filter(|next| next.piece.top < limits.bottom) else { return };
                    *side = next;
                }
                side.x += multiply(side.piece.slope, y - side.piece.top);
            }
        }
        if (left.x, left.piece.slope) > (right.x, right.piece.slope) {
            std::mem::swap(&mut left, &mut right);
        }
        let mut bottom = left.piece.bottom.min(right.piece.bottom);
        if bend_gently(&left, &right, waiting.as_slice(), limits) {
            bottom = ceil(bottom);
        }
        bottom = bottom.min(limits.bottom);
        left.x = left.x.max(limits.left);
        right.x = right.x.min(limits.right);
        while y < bottom {
            let height = (floor(y) + ONE).min(bottom) - y;
            coverage.go_to(y);
            y += height;
            if left.piece.slope == 0 && right.piece.slope == 0 {
                coverage.add_box(left.x, right.x, height);
                continue;
            }
            let tops = [left.x, right.x];
            left.x += multiply(left.piece.slope, height);
            right.x += multiply(right.piece.slope, height);
            if y == bottom {
                left.x = left.x.max(limits.left);
                right.x = right.x.min(limits.right);
            }
            let share = if height == ONE { Share::Alone } else { Share::Summed };
            coverage.add_trapezoid(side(tops[0], &left), side(tops[1], &right), level_of(height), share);
        }
    }
}

fn side(top_x: Fixed, edge: &Edge) -> Side {
    Side { top_x: snap(top_x, ONE / 16), bottom_x: snap(edge.x, ONE / 16), steepness: edge.piece.steepness }
}

/// Whether the side whose piece ends first bends gently there. If they end within a pixel of each other, both must.
fn bend_gently(left: &Edge, right: &Edge, waiting: &[Edge], limits: Limits) -> bool {
    let coming = |at: usize| waiting.get(at).filter(|edge| edge.piece.top < limits.bottom);
    let Some(first) = coming(0) else { return false };
    if left.piece.bottom + ONE < right.piece.bottom {
        return left.bends_gently(first);
    }
    if right.piece.bottom + ONE < left.piece.bottom {
        return right.bends_gently(first);
    }
    let Some(second) = coming(1) else { return false };
    let (next_left, next_right) = if second.x < first.x { (second, first) } else { (first, second) };
    left.bends_gently(next_left) && right.bends_gently(next_right)
}
