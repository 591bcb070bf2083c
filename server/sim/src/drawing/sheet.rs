//! A drawing with its legend looked up and its place on the map settled: the [`Sheet`].

use std::collections::BTreeMap;

use hearsay_protocol::{GroundId, Length, Map, Patch, Position, rooms::Area};

use super::{DOOR_GROUND, DoorStart, Drawing, DrawingFault, MAX_TILES, Symbol};

/// A column and a row of the drawing.
pub(super) type Tile = [usize; 2];

/// A rectangle of tiles: its north-west tile, and its width and height.
pub(super) type Block = (Tile, [usize; 2]);

pub(super) struct Sheet {
    pub columns: usize,
    pub rows: usize,
    /// The map's tile under the north-west corner.
    origin: Tile,
    map_size: [usize; 2],
    tile: Length,
    meanings: Vec<Meaning>,
    /// For each tile that is drawn, an index into `meanings`.
    cells: Vec<Option<u32>>,
}

struct Meaning {
    symbol: Symbol,
    ground: Option<GroundId>,
    is_solid: bool,
}

impl Sheet {
    pub fn new(drawing: &Drawing, map: &Map) -> Result<Sheet, DrawingFault> {
        if let Some(file) = &drawing.tiled {
            let text = format!("the Tiled map {file:?} was not read: load this world from a file");
            return Err(DrawingFault::new("tiled", text));
        }
        let rows = drawing.rows.len();
        let columns = drawing.rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        if !(1..=MAX_TILES).contains(&(columns * rows)) {
            let text = format!("a drawing has 1 to {MAX_TILES} tiles, not {columns} by {rows}");
            return Err(DrawingFault::new("rows", text));
        }
        let origin = origin(drawing.at, [columns, rows], map)?;
        let cells = vec![None; columns * rows];
        let (map_size, tile) = ([map.columns as usize, map.rows as usize], map.tile);
        let mut sheet =
            Sheet { columns, rows, origin, map_size, tile, meanings: Vec::new(), cells };

        if let Some(key) = drawing.legend.keys().find(|key| key.chars().count() != 1 || *key == " ")
        {
            let text = format!("{key:?} cannot be a symbol: use one character, other than a space");
            return Err(DrawingFault::new("legend", text));
        }
        let mut known = BTreeMap::new();
        for (row, text) in drawing.rows.iter().enumerate() {
            for (column, letter) in text.chars().enumerate().filter(|(_, letter)| *letter != ' ') {
                let index = *known.entry(letter).or_insert(sheet.meanings.len());
                if index == sheet.meanings.len() {
                    let meaning = look_up(letter, drawing, map);
                    sheet
                        .meanings
                        .push(meaning.map_err(|why| DrawingFault::at([column, row], why))?);
                }
                sheet.cells[row * columns + column] = Some(index as u32);
            }
        }
        Ok(sheet)
    }

    /// Every tile, in reading order.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
    }

    /// The tiles to the west, east, north and south. They may lie off the sheet.
    pub fn beside([column, row]: Tile) -> [Tile; 4] {
        let (west, north) = (column.wrapping_sub(1), row.wrapping_sub(1));
        [[west, row], [column + 1, row], [column, north], [column, row + 1]]
    }

    /// A tile's place in reading order, unless it is off the sheet.
    pub fn index(&self, [column, row]: Tile) -> Option<usize> {
        (column < self.columns && row < self.rows).then(|| row * self.columns + column)
    }

    fn meaning(&self, tile: Tile) -> Option<&Meaning> {
        Some(&self.meanings[self.cells[self.index(tile)?]? as usize])
    }

    pub fn symbol(&self, tile: Tile) -> Option<&Symbol> {
        self.meaning(tile).map(|meaning| &meaning.symbol)
    }

    /// Whether a tile is drawn, can be walked on, and is no door.
    pub fn is_floor(&self, tile: Tile) -> bool {
        self.meaning(tile).is_some_and(|meaning| !meaning.is_solid && meaning.symbol.door.is_none())
    }

    /// Whether the map's own ground lies at a tile, because it is blank or off the sheet.
    pub fn is_blank(&self, tile: Tile) -> bool {
        let is_on_map =
            |axis: usize| self.origin[axis].wrapping_add(tile[axis]) < self.map_size[axis];
        self.meaning(tile).is_none() && is_on_map(0) && is_on_map(1)
    }

    fn corner(&self, [column, row]: Tile) -> Position {
        let span = |tiles: usize| tiles as i32 * self.tile.0;
        Position { x: span(self.origin[0] + column), y: span(self.origin[1] + row) }
    }

    pub fn centre(&self, tile: Tile) -> Position {
        let corner = self.corner(tile);
        Position { x: corner.x + self.tile.0 / 2, y: corner.y + self.tile.0 / 2 }
    }

    pub fn area(&self, ([column, row], [columns, rows]): Block) -> Area {
        Area { from: self.corner([column, row]), to: self.corner([column + columns, row + rows]) }
    }

    pub fn patches(&self) -> impl Iterator<Item = Patch> {
        let blocks = self.blocks(|tile| self.meaning(tile)?.ground);
        blocks.into_iter().map(|(ground, ([column, row], [columns, rows]))| Patch {
            ground,
            column: (self.origin[0] + column) as u32,
            row: (self.origin[1] + row) as u32,
            columns: columns as u32,
            rows: rows as u32,
        })
    }

    /// Covers the tiles that have a value with few rectangles, each of one value.
    pub fn blocks<T: Copy + PartialEq>(
        &self,
        value: impl Fn(Tile) -> Option<T>,
    ) -> Vec<(T, Block)> {
        let mut left: Vec<Option<T>> = self.tiles().map(value).collect();
        let mut blocks = Vec::new();
        for (start, [column, row]) in self.tiles().enumerate() {
            let Some(value) = left[start] else { continue };
            let fits = |cell: &&Option<T>| **cell == Some(value);
            let width = left[start..][..self.columns - column].iter().take_while(fits).count();
            let mut height = 0;
            for line in left[start..].chunks_mut(self.columns) {
                if !line[..width].iter().all(|cell| fits(&cell)) {
                    break;
                }
                line[..width].fill(None);
                height += 1;
            }
            blocks.push((value, ([column, row], [width, height])));
        }
        blocks
    }
}

fn origin(at: [f64; 2], [columns, rows]: [usize; 2], map: &Map) -> Result<Tile, DrawingFault> {
    let [column, row] = at.map(|metres| (metres / map.tile.metres()).round());
    let fits =
        |start: f64, tiles: usize, room: u32| start >= 0.0 && start + tiles as f64 <= room.into();
    if fits(column, columns, map.columns) && fits(row, rows, map.rows) {
        return Ok([column as usize, row as usize]);
    }
    let [width, height] = [columns, rows].map(|tiles| tiles as f64 * map.tile.metres());
    let [map_width, map_height] = map.extent().metres();
    let text = format!(
        "a drawing of {width} by {height} m at {at:?} does not fit on a map of {map_width} by \
         {map_height} m"
    );
    Err(DrawingFault::new("rows", text))
}

fn look_up(letter: char, drawing: &Drawing, map: &Map) -> Result<Meaning, String> {
    let symbol = match (drawing.legend.get(&letter.to_string()), letter) {
        (Some(symbol), _) => symbol.clone(),
        (None, '#') => Symbol { ground: Some("wall".into()), ..Symbol::default() },
        (None, '.') => Symbol::default(),
        (None, '+') => Symbol { door: Some(DoorStart::Shut), ..Symbol::default() },
        (None, _) => return Err(format!("{letter:?} is not in the legend")),
    };
    let find = |name: &str| {
        map.grounds.iter().position(|ground| ground.name == name).ok_or_else(|| {
            let names: Vec<&str> = map.grounds.iter().map(|ground| ground.name.as_str()).collect();
            format!("there is no ground named {name:?}: the map has {}", names.join(", "))
        })
    };
    let ground = symbol.door.map(|_| DOOR_GROUND).or(symbol.ground.as_deref());
    let ground = ground.or(drawing.floor.as_deref()).map(find).transpose()?;
    let is_solid = ground.is_some_and(|ground| map.grounds[ground].speed_percent == 0);
    let needs_floor = symbol.thing.is_some() || symbol.crew.is_some() || symbol.room.is_some();
    let fault = if is_solid && (needs_floor || symbol.door.is_some()) {
        "something stands on ground that nobody can enter"
    } else if needs_floor && symbol.door.is_some() {
        "something stands in a door"
    } else if symbol.key.is_some() && symbol.door != Some(DoorStart::Locked) {
        "there is a `key` but no `door = \"locked\"`"
    } else if symbol.count.is_some_and(|count| count == 0 || symbol.thing.is_none()) {
        "`count` needs a `thing`, and must be at least 1"
    } else {
        return Ok(Meaning { symbol, ground: ground.map(|id| GroundId(id as u8)), is_solid });
    };
    Err(fault.into())
}
