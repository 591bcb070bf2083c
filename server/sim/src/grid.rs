//! A [`Grid`] of points, so that finding neighbours costs what is near and not what exists.

use hearsay_knowledge::Slot;
use hearsay_protocol::{Length, Position};

/// Cells hold about this many points when they are evenly spread.
const POINTS_PER_CELL: u64 = 2;

/// Cells are from 4 m to 64 m across.
const CELL_SHIFTS: std::ops::RangeInclusive<u32> = 12..=16;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Point {
    pub at: Position,
    pub slot: Slot,
}

/// Points sorted by cell, row by row, so that a row of cells is one slice.
///
/// The order of results depends on slots and on the number of points everywhere. Whoever lets
/// order decide anything must sort first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    shift: u32,
    columns: i32,
    rows: i32,
    /// Where each cell's points begin, and then where the last cell's end.
    starts: Vec<u32>,
    points: Vec<Point>,
}

impl Grid {
    /// Indexes points that all lie on a map whose far corner is `extent`.
    pub fn rebuild(&mut self, points: &[Point], extent: Position) {
        self.points.resize(points.len(), Point::default());
        if points.is_empty() {
            self.rows = 0;
            return;
        }
        let cell_area = extent.x as u64 * extent.y as u64 * POINTS_PER_CELL / points.len() as u64;
        self.shift =
            cell_area.max(1).ilog2().div_ceil(2).clamp(*CELL_SHIFTS.start(), *CELL_SHIFTS.end());
        (self.columns, self.rows) = ((extent.x >> self.shift) + 1, (extent.y >> self.shift) + 1);
        let (shift, columns) = (self.shift, self.columns);
        let cell =
            |point: &Point| ((point.at.y >> shift) * columns + (point.at.x >> shift)) as usize;
        self.starts.clear();
        self.starts.resize((self.columns * self.rows) as usize + 1, 0);
        points.iter().for_each(|point| self.starts[cell(point)] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for point in points {
            let start = &mut self.starts[cell(point)];
            *start -= 1;
            self.points[*start as usize] = *point;
        }
    }

    /// Appends the slot of every point within `radius` of `centre`.
    #[inline]
    pub fn gather(&self, centre: Position, radius: Length, slots: &mut Vec<Slot>) {
        let span = |middle: i32, cells: i32| {
            (
                (middle - radius.0).max(0) >> self.shift,
                ((middle + radius.0) >> self.shift).min(cells - 1),
            )
        };
        let ((west, east), (north, south)) =
            (span(centre.x, self.columns), span(centre.y, self.rows));
        if west > east {
            return;
        }
        let row_points = |row: i32| {
            let first_cell = (row * self.columns) as usize;
            &self.points[self.starts[first_cell + west as usize] as usize
                ..self.starts[first_cell + east as usize + 1] as usize]
        };
        let mut count = slots.len();
        slots.resize(count + (north..=south).map(|row| row_points(row).len()).sum::<usize>(), 0);
        let limit = radius.squared();
        for row in north..=south {
            // Writing every candidate and counting only the hits leaves no branch to mispredict.
            for point in row_points(row) {
                let (dx, dy) = (i64::from(point.at.x - centre.x), i64::from(point.at.y - centre.y));
                slots[count] = point.slot;
                count += usize::from(dx * dx + dy * dy <= limit);
            }
        }
        slots.truncate(count);
    }
}
