//! The world file's `[[map.drawings]]`: drawing them all, with faults that point into the file.

use hearsay_protocol::Map;

use super::{Drawing, DrawingFault, Fittings, tmx::ReadFile};
use crate::{Fault, Faults, WorldFile, rules::Checker};

/// The most drawings on one map.
const MOST_DRAWINGS: usize = 1000;

impl WorldFile {
    /// Replaces each drawing's Tiled file with what it holds. Call it once, after parsing.
    pub fn read_tiled(&mut self, read_file: ReadFile) -> Result<(), Faults> {
        self.map.drawings.iter_mut().enumerate().try_for_each(|(index, drawing)| {
            drawing.read_tiled(read_file).map_err(|DrawingFault { key, text }| {
                let path = vec!["map".into(), "drawings".into(), index.to_string(), key];
                Fault { path, ..Fault::new(text) }.into()
            })
        })
    }
}

pub(crate) fn draw_all(file: &WorldFile, map: &mut Map, check: &mut Checker) -> Fittings {
    let mut fittings = Fittings::default();
    let count = check.within("drawings", file.map.drawings.len(), 0..=MOST_DRAWINGS);
    check.each("drawings", &file.map.drawings[..count], |drawing, check| {
        check.at("legend", |check| check_names(drawing, file, check));
        if let Err(DrawingFault { key, text }) = drawing.draw(map, &mut fittings) {
            match key.split_once('.') {
                Some((list, index)) => check.at(list, |check| check.fault(index, Fault::new(text))),
                None => check.fault(key, Fault::new(text)),
            }
        }
    });
    fittings
}

fn check_names(drawing: &Drawing, file: &WorldFile, check: &mut Checker) {
    let (roster, items) = (&file.crews.roster, &file.crews.items);
    for (letter, symbol) in &drawing.legend {
        check.at(letter, |check| {
            if let Some(kind) = &symbol.thing {
                check.ok("thing", check.names.kind(kind));
            }
            if let Some(key) = symbol.key.as_ref().filter(|key| !items.contains_key(*key)) {
                check.fault("key", Fault::unknown("item", key, items.keys().map(String::as_str)));
            }
            if let Some(crew) = symbol.crew.as_ref().filter(|crew| !roster.contains_key(*crew)) {
                check
                    .fault("crew", Fault::unknown("crew", crew, roster.keys().map(String::as_str)));
            }
        });
    }
}
