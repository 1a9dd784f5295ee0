//! Paints several runs in one picture: labelled, side by side, or laid over each other.

use crate::engine::stage::Canvas;
use crate::engine::vm::Machine;
use crate::model::project::{STAGE_HEIGHT, STAGE_WIDTH};
use crate::output::picture;
use crate::output::picture::{Area, Font, Painter, Pixmap, Sheet, Typesetter, overlay};
use crate::replay::workers::Workers;

/// A run to paint.
pub struct Panel<'a> {
    pub name: &'a str,
    pub machine: &'a mut Machine,
    pub painter: &'a mut Painter,
    pub trails: Vec<&'a [[f32; 2]]>,
}

impl Panel<'_> {
    fn picture(&mut self, scale: f64) -> Pixmap {
        self.painter.picture(self.machine, scale)
    }

    fn paint_trails(&self, at: usize, canvas: &mut Canvas<'_>) {
        for trail in &self.trails {
            overlay::trail(canvas, trail, overlay::accent(at));
        }
    }
}

/// Where the stages lie, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    columns: usize,
    rows: usize,
    /// A stage's width, a label's height and the gap around them.
    width: usize,
    label: usize,
    gap: usize,
}

impl Grid {
    /// The one with the largest stages that fits, with `density` pixels to a point of its labels.
    pub fn fitting(count: usize, [width, height]: [usize; 2], density: f32) -> Grid {
        let [label, gap] = [24.0, 6.0].map(|points: f32| (points * density) as usize);
        let with_columns = |columns: usize| {
            let rows = count.div_ceil(columns);
            let across = (width.saturating_sub(gap) / columns).saturating_sub(gap);
            let down = (height.saturating_sub(gap) / rows).saturating_sub(gap + label);
            Grid {
                columns,
                rows,
                width: (across / 4).min(down / 3).max(1) * 4,
                label,
                gap,
            }
        };
        (1..=count)
            .map(with_columns)
            .max_by_key(|grid| (grid.width, count - grid.columns))
            .unwrap_or(with_columns(1))
    }

    /// For a file: stages at their own size, or less where there are many.
    pub fn natural(count: usize) -> Grid {
        let columns = if count <= 3 {
            count
        } else {
            (count as f64).sqrt().ceil() as usize
        };
        Grid {
            columns,
            rows: count.div_ceil(columns),
            width: (STAGE_WIDTH as usize).min(1920 / columns / 4 * 4),
            label: 24,
            gap: 6,
        }
    }

    pub fn size(self) -> [usize; 2] {
        [
            self.columns * (self.width + self.gap) + self.gap,
            self.rows * (self.height() + self.label + self.gap) + self.gap,
        ]
    }

    fn height(self) -> usize {
        (self.width as f64 * STAGE_HEIGHT / STAGE_WIDTH) as usize
    }

    pub fn stage(self, at: usize) -> Area {
        let left = at % self.columns * (self.width + self.gap) + self.gap;
        let top =
            at / self.columns * (self.height() + self.label + self.gap) + self.gap + self.label;
        Area::new(
            [left as f64, top as f64],
            [self.width as f64, self.height() as f64],
        )
    }

    /// The canvas must have the grid's size.
    pub fn paint(
        self,
        panels: &mut [Panel<'_>],
        canvas: &mut Canvas<'_>,
        typesetter: &mut Typesetter,
        workers: &impl Workers,
    ) {
        let picture = |(at, panel): (usize, &mut Panel<'_>)| {
            let mut pixmap = panel.picture(self.width as f64 / STAGE_WIDTH);
            panel.paint_trails(at, &mut picture::canvas(&mut pixmap));
            pixmap
        };
        let pictures: Vec<Pixmap> = workers.map(panels.iter_mut().enumerate(), picture);
        canvas.pixels.fill([0xe5, 0xf0, 0xff, 255]);
        for (at, picture) in pictures.iter().enumerate() {
            let stage = self.stage(at);
            let rows = picture.data().as_chunks().0.chunks(self.width);
            for (row, target) in rows.zip(
                canvas
                    .pixels
                    .chunks_mut(canvas.width)
                    .skip(stage.y as usize),
            ) {
                for (target, pixel) in target[stage.x as usize..].iter_mut().zip(row) {
                    *target = *pixel;
                }
            }
        }
        let Some(mut sheet) = Sheet::in_pixels(canvas, typesetter) else {
            return;
        };
        for (at, panel) in panels.iter().enumerate() {
            let stage = self.stage(at);
            let height = self.label as f64;
            let label = Area {
                y: stage.y - height,
                height,
                ..stage
            };
            sheet.rounded(label, 0.0, overlay::accent(at));
            sheet.write_centered(
                panel.name,
                Font {
                    size: height * 0.56,
                    line: height * 0.75,
                },
                label.inset(2.0),
                [255; 4],
            );
        }
    }
}

/// Paints all the stages in one, each as faint as the others.
pub fn overlaid(panels: &mut [Panel<'_>], canvas: &mut Canvas<'_>, workers: &impl Workers) {
    let scale = canvas.scale();
    let pictures = workers.map(panels.iter_mut(), |panel| panel.picture(scale));
    let row_bytes = 4 * pictures[0].width() as usize;
    // One picture's share of a pixel, in 65,536ths.
    let share = (1_u32 << 16).div_ceil(pictures.len() as u32);
    let rows = canvas.pixels.chunks_mut(canvas.width).enumerate();
    workers.map(rows, |(y, row)| {
        let mut sums = vec![0_u32; row_bytes];
        for picture in &pictures {
            let source = picture.data().get(row_bytes * y..).unwrap_or_default();
            for (sum, level) in sums.iter_mut().zip(source) {
                *sum += u32::from(*level);
            }
        }
        for (level, sum) in row.as_flattened_mut().iter_mut().zip(sums) {
            *level = ((sum * share) >> 16) as u8;
        }
    });
    for (at, panel) in panels.iter().enumerate() {
        panel.paint_trails(at, canvas);
    }
}
