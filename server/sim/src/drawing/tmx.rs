//! Reading a map from the Tiled editor into the rows, legend and rooms of a [`Drawing`].

use std::{
    cell::Cell,
    collections::BTreeMap,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use tiled::{Layer, LayerType, Object, ObjectShape, Orientation, Properties, PropertyValue};

use super::{DoorStart, Drawing, DrawingFault, MAX_TILES, RoomArea, Symbol, layers};

/// The most files that one map may draw on. It also ends a template that includes itself.
const MAX_FILES: u32 = 128;

/// Reads the file at a path, which is relative to the world file.
pub type ReadFile<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

impl Drawing {
    /// If this drawing names a Tiled map, replaces the name with what the map holds, so that the
    /// world needs the file no longer. `read_file` is asked for the map and its tilesets.
    pub fn read_tiled(&mut self, read_file: ReadFile) -> Result<(), DrawingFault> {
        let Some(file) = self.tiled.take() else { return Ok(()) };
        if !self.rows.is_empty() || !self.legend.is_empty() {
            return Err(DrawingFault::new(
                "tiled",
                "give `tiled`, or `rows` and `legend`, not both",
            ));
        }
        // The library panics on some impossible numbers, such as tiles of no width.
        let read = catch_unwind(AssertUnwindSafe(|| Canvas::read(Path::new(&file), read_file)));
        let canvas = read.unwrap_or_else(|_| Err("it is damaged".into()));
        let written = canvas.and_then(|canvas| canvas.write_into(self));
        written.map_err(|why| DrawingFault::new("tiled", format!("in {file}: {why}")))
    }
}

/// A map's layers, flattened to one symbol for each tile.
struct Canvas {
    columns: usize,
    rows: usize,
    pixels_per_tile: [f32; 2],
    /// Indices into `symbols`.
    cells: Vec<Option<usize>>,
    symbols: Vec<Symbol>,
    numbers: BTreeMap<Symbol, usize>,
    rooms: Vec<RoomArea>,
}

impl Canvas {
    fn read(path: &Path, read_file: ReadFile) -> Result<Canvas, String> {
        let files = Cell::new(0);
        let mut loader = tiled::Loader::with_reader(|path: &Path| {
            if files.replace(files.get() + 1) >= MAX_FILES {
                return Err(io::Error::other(format!("a map may use {MAX_FILES} files at most")));
            }
            let bytes = read_file(path)?;
            layers::check(&bytes).map(|()| io::Cursor::new(bytes))
        });
        let map = loader.load_tmx_map(path).map_err(|error| error.to_string())?;
        if map.orientation != Orientation::Orthogonal || map.infinite() {
            return Err(layers::NOT_FIXED.into());
        }
        let (columns, rows) = (map.width as usize, map.height as usize);
        if !(1..=MAX_TILES).contains(&(columns * rows)) {
            return Err(format!("a map has 1 to {MAX_TILES} tiles, not {columns} by {rows}"));
        }
        let mut canvas = Canvas {
            columns,
            rows,
            pixels_per_tile: [map.tile_width as f32, map.tile_height as f32],
            cells: vec![None; columns * rows],
            symbols: Vec::new(),
            numbers: BTreeMap::new(),
            rooms: Vec::new(),
        };
        map.layers().try_for_each(|layer| canvas.add_layer(layer, [0.0; 2]))?;
        Ok(canvas)
    }

    fn add_layer(&mut self, layer: Layer, [x, y]: [f32; 2]) -> Result<(), String> {
        let offset = [x + layer.offset_x, y + layer.offset_y];
        match layer.layer_type() {
            LayerType::Tiles(tiles) => (0..self.cells.len()).try_for_each(|cell| {
                let (column, row) = (cell % self.columns, cell / self.columns);
                let Some(placed) = tiles.get_tile(column as i32, row as i32) else { return Ok(()) };
                let tile = placed.get_tile();
                let own = tile.iter().map(|tile| &tile.properties);
                self.edit(cell, |symbol| {
                    own.chain([&layer.properties]).try_for_each(|given| apply(given, symbol))
                })
                .map_err(|why| format!("column {column}, row {row} of {:?}: {why}", layer.name))
            }),
            LayerType::Objects(objects) => objects.objects().try_for_each(|object| {
                let added = self.add_object(&object, offset);
                added.map_err(|why| format!("object {} of {:?}: {why}", object.id(), layer.name))
            }),
            LayerType::Group(group) => {
                group.layers().try_for_each(|inner| self.add_layer(inner, offset))
            }
            LayerType::Image(_) => Ok(()),
        }
    }

    fn add_object(&mut self, object: &Object, offset: [f32; 2]) -> Result<(), String> {
        let tile = object.get_tile().and_then(|placed| placed.get_tile());
        let mut given = Symbol::default();
        let properties = tile.iter().map(|tile| &tile.properties).chain([&object.properties]);
        properties.clone().try_for_each(|properties| apply(properties, &mut given))?;
        if object.user_type.eq_ignore_ascii_case("room") {
            let named = Some(object.name.clone()).filter(|name| !name.is_empty());
            given.room = given.room.or(named).or(Some(format!("object {}", object.id())));
        }
        if given == Symbol::default() {
            return Ok(());
        }
        let (at, size) = self.cover(object, offset)?;
        if let Some(name) = given.room.clone().filter(|_| size != [1, 1]) {
            let [at, size] = [at, size].map(|pair| pair.map(|tiles| tiles as u32));
            self.rooms.push(RoomArea { name, at, size });
            return Ok(());
        }
        for cell in 0..size[0] * size[1] {
            self.edit(
                (at[1] + cell / size[0]) * self.columns + at[0] + cell % size[0],
                |symbol| {
                    if symbol.thing.is_some() && given.thing.is_some() {
                        return Err("another thing already lies on its tile".into());
                    }
                    symbol.room = given.room.clone().or(symbol.room.take());
                    properties.clone().try_for_each(|properties| apply(properties, symbol))
                },
            )?;
        }
        Ok(())
    }

    /// The first tile that an object covers, and how many across and down. Edges go to the
    /// nearest grid line, since people seldom draw exactly on one.
    fn cover(&self, object: &Object, offset: [f32; 2]) -> Result<([usize; 2], [usize; 2]), String> {
        let size = match object.shape {
            ObjectShape::Rect { width, height } if object.rotation == 0.0 => [width, height],
            ObjectShape::Point(..) => [0.0; 2],
            _ => return Err("it must be a point or an upright rectangle".into()),
        };
        // An object made from a tile hangs from its bottom left corner.
        let top = object.y - if object.tile_data().is_some() { size[1] } else { 0.0 };
        let span = |axis: usize, start: f32, limit: usize| {
            let edge =
                |part: f32| (start + offset[axis] + size[axis] * part) / self.pixels_per_tile[axis];
            let (mut first, mut end) = (edge(0.0).round(), edge(1.0).round());
            if end - first <= 1.0 {
                (first, end) = (edge(0.5).floor(), edge(0.5).floor() + 1.0);
            }
            let fits = first >= 0.0 && end <= limit as f32;
            fits.then_some((first as usize, (end - first) as usize)).ok_or("it lies off the map")
        };
        let (across, down) = (span(0, object.x, self.columns)?, span(1, top, self.rows)?);
        Ok(([across.0, down.0], [across.1, down.1]))
    }

    fn edit(
        &mut self,
        cell: usize,
        edit: impl FnOnce(&mut Symbol) -> Result<(), String>,
    ) -> Result<(), String> {
        let mut symbol = self.cells[cell].map(|old| self.symbols[old].clone()).unwrap_or_default();
        edit(&mut symbol)?;
        let number = self.numbers.entry(symbol).or_insert_with_key(|symbol| {
            self.symbols.push(symbol.clone());
            self.symbols.len() - 1
        });
        self.cells[cell] = Some(*number);
        Ok(())
    }

    fn write_into(self, drawing: &mut Drawing) -> Result<(), String> {
        let letters: Vec<char> =
            ('a'..='z').chain('À'..=char::MAX).take(self.symbols.len()).collect();
        if letters.len() < self.symbols.len() {
            return Err(format!("it has more than {} different tiles", letters.len()));
        }
        let letter = |cell: &Option<usize>| cell.map_or(' ', |number| letters[number]);
        drawing.rows =
            self.cells.chunks(self.columns).map(|row| row.iter().map(letter).collect()).collect();
        drawing.legend = letters.iter().map(char::to_string).zip(self.symbols).collect();
        drawing.rooms.extend(self.rooms);
        Ok(())
    }
}

/// Copies the custom properties that a symbol has too. Any others are the game's own.
fn apply(properties: &Properties, symbol: &mut Symbol) -> Result<(), String> {
    for (name, value) in BTreeMap::from_iter(properties) {
        let text = || match value {
            PropertyValue::StringValue(text) => Ok(text.trim().to_string()),
            PropertyValue::IntValue(number) => Ok(number.to_string()),
            PropertyValue::FloatValue(number) => Ok(number.to_string()),
            _ => Err(format!("the property `{name}` must be a string or a number")),
        };
        match name.to_lowercase().as_str() {
            "ground" => symbol.ground = Some(text()?),
            "room" => symbol.room = Some(text()?),
            "key" => symbol.key = Some(text()?),
            "thing" => symbol.thing = Some(text()?),
            "crew" => symbol.crew = Some(text()?),
            "count" => {
                symbol.count = Some(text()?.parse().map_err(|_| "`count` must be a whole number")?);
            }
            "door" => {
                symbol.door = Some(match text()?.to_lowercase().as_str() {
                    "open" => DoorStart::Open,
                    "shut" => DoorStart::Shut,
                    "locked" => DoorStart::Locked,
                    other => return Err(format!("`door` is open, shut or locked, not {other:?}")),
                });
            }
            _ => {}
        }
    }
    Ok(())
}
