//! Maps drawn as text and in Tiled.

mod text;
mod tiled;

use hearsay_protocol::{Ground, Length, Map};
use hearsay_sim::drawing::{Drawing, DrawingFault, Fittings};

fn blank_map(columns: u32, rows: u32) -> Map {
    let ground = |name: &str, speed_percent| Ground {
        name: name.into(),
        speed_percent,
        opaque: speed_percent == 0,
        properties: Default::default(),
    };
    let grounds =
        vec![ground("grass", 100), ground("wall", 0), ground("deck", 100), ground("door", 100)];
    Map { tile: Length::METRE, columns, rows, grounds, ..Map::default() }
}

fn draw(drawing: &Drawing) -> Result<(Map, Fittings), DrawingFault> {
    let (mut map, mut fittings) = (blank_map(40, 30), Fittings::default());
    drawing.draw(&mut map, &mut fittings).map(|()| (map, fittings))
}

fn text(rows: &[&str], rest: &str) -> Drawing {
    toml::from_str(&format!("rows = {rows:?}\n{rest}")).unwrap()
}
