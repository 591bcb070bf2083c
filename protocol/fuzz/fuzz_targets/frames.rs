//! Whatever a server sends is refused, or leaves a copy that can be read and hashed.

#![no_main]

use hearsay_protocol::{Greeting, MAX_FRAME_BYTES, Replica, Sequencer, codec};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Greeting::decode(bytes);
    // The bytes as one frame, as a stream of frames, and as a datagram of repeated ones.
    apply_all([bytes].into_iter());
    let mut stream = bytes;
    apply_all(std::iter::from_fn(|| codec::take_prefixed(&mut stream, MAX_FRAME_BYTES).ok()?));
    let mut sequencer = Sequencer::default();
    apply_all(std::iter::from_fn(|| sequencer.next_in(bytes).ok()?));
});

fn apply_all<'a>(frames: impl Iterator<Item = &'a [u8]>) {
    let (mut replica, mut changes) = (Replica::default(), Vec::new());
    for frame in frames {
        if replica.apply(frame, &mut changes).is_err() {
            return;
        }
    }
    std::hint::black_box(replica.hash());
    if let Some(setting) = replica.setting() {
        std::hint::black_box(setting.map.extent());
        for actor in replica.actors() {
            std::hint::black_box(setting.map.ground_at(actor.position_at(replica.tick())));
        }
    }
}
