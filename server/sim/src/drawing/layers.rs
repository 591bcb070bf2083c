//! Measures a Tiled map's layers before the `tiled` crate reads them. That crate unpacks a layer
//! of any size, indexes past the end of one that was cut short, and recurses into any nesting.

use std::io::{self, Read};

use base64::{Engine, prelude::BASE64_STANDARD};
use quick_xml::events::{BytesStart, Event};

use super::MAX_TILES;

/// The most tiles in all of a map's layers together.
const MAX_LAYER_TILES: u64 = 16 * MAX_TILES as u64;

const MAX_DEPTH: u32 = 64;

const TILE_BYTES: u64 = 4;

pub(super) const NOT_FIXED: &str =
    "only orthogonal maps of a fixed size can be read: see Map Properties";

/// Requires each layer to hold as many tiles as it says. Other faults are the reader's to find.
pub(super) fn check(xml: &[u8]) -> io::Result<()> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    reader.expand_empty_elements(true);
    let mut survey = Survey::default();
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => survey.enter(tag)?,
            Ok(Event::Text(text)) => survey.read(text.trim_ascii())?,
            Ok(Event::CData(text)) => survey.read(text.trim_ascii())?,
            Ok(Event::End(tag)) => survey.leave(tag.name().as_ref())?,
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
    }
}

#[derive(Default)]
struct Survey<'a> {
    depth: u32,
    map_tiles: u64,
    total_tiles: u64,
    layer: String,
    /// The tiles that the layer has yet to show.
    owed_tiles: u64,
    data: Option<BytesStart<'a>>,
}

impl<'a> Survey<'a> {
    fn enter(&mut self, tag: BytesStart<'a>) -> io::Result<()> {
        self.depth += 1;
        match tag.name().as_ref() {
            b"chunk" => return refuse(NOT_FIXED.into()),
            _ if self.data.is_some() => {
                return refuse("layers must be stored as CSV or Base64: see Map Properties".into());
            }
            _ if self.depth > MAX_DEPTH => return refuse(format!("it may nest {MAX_DEPTH} deep")),
            b"map" => self.map_tiles = self.map_tiles.max(area(&tag)),
            b"layer" => {
                (self.layer, self.owed_tiles) = (attribute(&tag, "name"), area(&tag));
                // Flattening a layer walks the whole map, however small the layer is.
                let tiles = self.owed_tiles.max(self.map_tiles);
                self.total_tiles = self.total_tiles.saturating_add(tiles);
            }
            b"data" => self.data = Some(tag),
            _ => {}
        }
        if self.total_tiles > MAX_LAYER_TILES {
            return refuse(format!("its layers may have {MAX_LAYER_TILES} tiles in all"));
        }
        Ok(())
    }

    fn read(&mut self, text: &[u8]) -> io::Result<()> {
        let Some(data) = self.data.as_ref().filter(|_| !text.is_empty()) else { return Ok(()) };
        let owed = std::mem::take(&mut self.owed_tiles);
        match count_tiles(data, text, owed + 1)? {
            found if found < owed => self.damaged("lacks tiles"),
            found if found > owed => self.damaged("has too many tiles"),
            _ => Ok(()),
        }
    }

    fn leave(&mut self, name: &[u8]) -> io::Result<()> {
        (self.depth, self.data) = (self.depth.saturating_sub(1), None);
        if name == b"layer" && self.owed_tiles > 0 { self.damaged("lacks tiles") } else { Ok(()) }
    }

    fn damaged(&self, fault: &str) -> io::Result<()> {
        refuse(format!("it is damaged: the layer {:?} {fault}", self.layer))
    }
}

fn refuse(why: String) -> io::Result<()> {
    Err(io::Error::other(why))
}

fn attribute(tag: &BytesStart, name: &str) -> String {
    let found = tag.try_get_attribute(name).ok().flatten();
    found.map(|found| String::from_utf8_lossy(&found.value).into()).unwrap_or_default()
}

fn area(tag: &BytesStart) -> u64 {
    let side = |name| attribute(tag, name).parse::<u32>().map_or(0, u64::from);
    side("width") * side("height")
}

/// Unpacks no more than `most` tiles.
fn count_tiles(data: &BytesStart, text: &[u8], most: u64) -> io::Result<u64> {
    if attribute(data, "encoding") != "base64" {
        return Ok(text.split(|&byte| byte == b',').count() as u64);
    }
    let packed = BASE64_STANDARD.decode(text).map_err(io::Error::other)?;
    let bytes: Box<dyn Read> = match attribute(data, "compression").as_str() {
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(zstd::Decoder::with_buffer(&packed[..])?),
        _ => Box::new(&packed[..]),
    };
    Ok(io::copy(&mut bytes.take(most * TILE_BYTES), &mut io::sink())? / TILE_BYTES)
}
