//! Whatever a client sends is refused, or decodes to something that survives being recorded.

#![no_main]

use hearsay_protocol::{ClientMessage, Hello, MAX_MESSAGE_BYTES, codec};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut stream = bytes;
    while let Ok(Some(body)) = codec::take_prefixed(&mut stream, MAX_MESSAGE_BYTES) {
        assert!(body.len() <= MAX_MESSAGE_BYTES);
        read(body);
    }
    // Without the prefix too, which would otherwise have to change along with every body.
    if bytes.len() <= MAX_MESSAGE_BYTES {
        read(bytes);
    }
});

fn read(body: &[u8]) {
    if let Ok(hello) = Hello::decode(body) {
        let mut again = Vec::new();
        codec::encode(&hello, &mut again);
        assert!(Hello::decode(&again) == Ok(hello));
    }
    if let Ok(message) = codec::decode_message(body) {
        // Bytes are compared, since a number in a game's own order may be NaN.
        let again = encode(&message);
        assert!(again.len() <= body.len());
        assert_eq!(encode(&codec::decode_message(&again).expect("it decoded once")), again);
    }
}

fn encode(message: &ClientMessage) -> Vec<u8> {
    let mut bytes = Vec::new();
    codec::encode(message, &mut bytes);
    bytes
}
