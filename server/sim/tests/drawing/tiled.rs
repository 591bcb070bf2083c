//! Drawings read from the Tiled editor's files.

use std::{io, path::Path};

use base64::{Engine, prelude::BASE64_STANDARD};
use hearsay_sim::drawing::{Drawing, DrawingFault};

use super::{
    draw, text,
    text::{LEGEND, TWO_ROOMS},
};

const SHIP: &str = include_str!("ship.tmx");

fn read(map: &str) -> Result<Drawing, DrawingFault> {
    let read_file = |path: &Path| match path.to_str().map(|path| path.replace('\\', "/")).as_deref()
    {
        Some("maps/ship.tmx") => Ok(map.into()),
        Some("maps/ship.tsx") => Ok(include_bytes!("ship.tsx").into()),
        Some("maps/loop.tx") => Ok(br#"<template><object template="loop.tx"/></template>"#.into()),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    let mut drawing: Drawing = toml::from_str("tiled = 'maps/ship.tmx'\nfloor = 'deck'").unwrap();
    drawing.read_tiled(&read_file).map(|()| drawing)
}

#[test]
fn a_tiled_map_becomes_plain_data_that_draws_the_same_as_its_text() {
    let stored = serde_json::to_string(&read(SHIP).unwrap()).unwrap();
    let drawing: Drawing = serde_json::from_str(&stored).unwrap();
    assert_eq!(drawing.tiled, None);
    assert_eq!(draw(&drawing).unwrap(), draw(&text(&TWO_ROOMS, LEGEND)).unwrap());
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
    assert_eq!(read(&format!("\u{feff}{}", SHIP.replace('\n', "\r\n"))), Ok(read(SHIP).unwrap()));
}

#[test]
fn a_packed_layer_is_read_and_one_that_unpacks_past_its_size_is_refused() {
    let (before, rest) = SHIP.split_once(r#"<data encoding="csv">"#).unwrap();
    let (csv, after) = rest.split_once("</data>").unwrap();
    let tiles = csv.split(',').flat_map(|tile| tile.trim().parse::<u32>().unwrap().to_le_bytes());
    let tiles = Vec::from_iter(tiles);
    let packed = |tiles: &[u8]| {
        let text = BASE64_STANDARD.encode(zstd::encode_all(tiles, 0).unwrap());
        read(&format!(r#"{before}<data encoding="base64" compression="zstd">{text}</data>{after}"#))
    };
    assert_eq!(packed(&tiles), Ok(read(SHIP).unwrap()));
    assert!(packed(&tiles.repeat(1000)).unwrap_err().text.contains("has too many tiles"));
}

#[test]
fn a_faulty_tiled_map_says_where_and_why() {
    let second_room =
        r#"<object id="9" name="mess" type="room" x="32" y="16" width="64" height="32"/>"#;
    let faults = [
        ("ship.tsx", "gone.tsx", "gone.tsx"),
        ("orthogonal", "isometric", "only orthogonal"),
        (
            r#"value="locked""#,
            r#"value="ajar""#,
            r#"object 2 of "Things": `door` is open, shut or locked"#,
        ),
        (r#"x="47""#, r#"x="470""#, r#"object 4 of "Things": it lies off the map"#),
        (
            r#"x="64" y="32""#,
            r#"x="64" y="0""#,
            "column 4, row 0 (counting from 0), a door joins nothing",
        ),
        (
            " </objectgroup>",
            &format!("{second_room}</objectgroup>"),
            r#""armoury" and "mess" overlap"#,
        ),
        (",\n1,1,1,1,1,1,1,1,1\n", "", r#"the layer "Ground" lacks tiles"#),
        (r#"name="Ground" width="9""#, r#"name="Ground" width="900000000""#, "tiles in all"),
        (r#"<object id="4""#, r#"<object template="loop.tx" id="4""#, "128 files at most"),
        ("</map>", r#"<layer name="Bare" width="9" height="4"/></map>"#, r#""Bare" lacks tiles"#),
        ("</data>", "<tile/></data>", "CSV or Base64"),
        ("</map>", &"<group>".repeat(20_000), "nest 64 deep"),
    ];
    for (old, new, words) in faults {
        let fault = read(&SHIP.replace(old, new)).and_then(|drawing| draw(&drawing)).unwrap_err();
        assert!(fault.text.contains(words), "{new}: {fault}");
    }
}
