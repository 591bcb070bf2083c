//! A client that breaks the rules is closed with a reason, and nobody else notices.

use hearsay_protocol::{
    Change, ClientMessage, CloseCode, Hello, MAX_FRAME_BYTES, MAX_MESSAGE_BYTES, Order, Replica,
    codec,
};
use quinn::TransportConfig;

use super::{
    raw::{Raw, hello, message},
    rig::{self, Rig, wait_for},
};

/// An order whose body is exactly this long.
fn order_of(len_bytes: usize) -> Vec<u8> {
    let order = |padding| ClientMessage::Order {
        number: 1,
        order: Order::Take { role: "x".repeat(padding) },
    };
    let padding =
        (len_bytes - 16..).find(|&padding| codec::encoded_len(&order(padding)) == len_bytes);
    message(&order(padding.unwrap()))
}

#[test]
fn a_message_up_to_the_size_limit_is_answered() {
    let rig = Rig::start();
    for len_bytes in [MAX_MESSAGE_BYTES - 1, MAX_MESSAGE_BYTES] {
        let raw = Raw::connect(&rig);
        let (_send, mut receive) = raw.join(&order_of(len_bytes));
        let (mut stream, mut changes) = (Vec::new(), Vec::new());
        while !changes
            .iter()
            .any(|change| matches!(change, Change::Answer(answer) if answer.order == 1))
        {
            stream.extend(raw.wait(receive.read_chunk(usize::MAX, true)).unwrap().unwrap().bytes);
            let (mut rest, mut copy) = (&stream[..], Replica::default());
            let frames =
                std::iter::from_fn(|| codec::take_prefixed(&mut rest, MAX_FRAME_BYTES).unwrap());
            frames.skip(1).for_each(|frame| copy.apply(frame, &mut changes).unwrap());
        }
    }
}

#[test]
fn a_malformed_or_oversized_message_ends_only_that_connection() {
    let rig = Rig::start();
    let mut bystander = rig.guest();
    let cases: [(&[u8], &str); 7] = [
        (&order_of(MAX_MESSAGE_BYTES + 1), "limit of 4096 bytes"),
        (&order_of(MAX_MESSAGE_BYTES * 100), "limit of 4096 bytes"),
        (&[0xff; 12], "limit of 4096 bytes"),
        // A role's name that claims to be four gigabytes long.
        (&[8, 0, 1, 0, 252, 255, 255, 255, 255], "malformed"),
        (&[1, 200], "malformed"),
        (&[3, 0, 1, 200], "malformed"),
        (&[3, 1, 0, 0], "1 bytes follow"),
    ];
    for (bytes, words) in cases {
        let raw = Raw::connect(&rig);
        let _stream = raw.join(bytes);
        let close = raw.closed();
        assert!(close.code == CloseCode::Malformed && close.text.contains(words), "{close:?}");
    }
    bystander.assert_undisturbed();
    wait_for(|| rig.server.players().len() == 1);
}

#[test]
fn another_version_is_refused_with_both_versions_named() {
    let rig = Rig::start();
    let raw = Raw::connect(&rig);
    let _stream = raw.send(&message(&Hello { version: 9, ..hello() }));
    let expected = "the client speaks protocol version 9 and the server version 1";
    assert_eq!(raw.closed(), CloseCode::Version.because(expected));
}

#[test]
fn a_flood_of_messages_or_orders_is_cut_off() {
    let rig = Rig::start();
    let mut bystander = rig.guest();
    let reports = message(&ClientMessage::Progress { frames: 0 }).repeat(20_000);
    let orders = (1..20_000)
        .flat_map(|number| message(&ClientMessage::Order { number, order: Order::Stop }));
    for flood in [reports, orders.collect()] {
        let raw = Raw::connect(&rig);
        let _stream = raw.join(&flood);
        assert_eq!(raw.closed().code, CloseCode::TooFast);
    }
    bystander.assert_undisturbed();
}

#[test]
fn a_second_stream_is_refused() {
    let rig = Rig::start();
    let raw = Raw::connect(&rig);
    let _streams = (raw.join(&[]), raw.send(&[0]));
    assert_eq!(raw.closed(), CloseCode::Malformed.because("a client may open only one stream"));
}

#[test]
fn a_client_that_connects_and_says_nothing_is_dropped() {
    let rig = Rig::start();
    assert_eq!(Raw::connect(&rig).closed(), CloseCode::Stalled.because("no hello within 5 s"));
}

#[test]
fn a_client_that_never_reads_is_dropped_while_another_gets_a_large_first_frame() {
    let rig = Rig::with(rig::realm_with_large_map(), |_| {});
    let mut tiny_window = TransportConfig::default();
    tiny_window.stream_receive_window(100u8.into());
    let raw = Raw::connect_with(&rig, hearsay_protocol::ALPN, tiny_window);
    let _stream = raw.join(&[]);

    let reader = rig.guest();
    assert!(reader.traffic().payload_bytes_received > 400_000);
    rig.server.set_pace(hearsay_server::serve::Pace { paused: false, speed: 64.0 });
    assert_eq!(raw.closed().code, CloseCode::Stalled);
}

#[test]
fn a_client_that_asks_for_the_map_again_and_again_without_reading_is_dropped() {
    let rig = Rig::with(rig::realm_with_large_map(), |_| {});
    let mut tiny_window = TransportConfig::default();
    tiny_window.stream_receive_window(100u8.into());
    let raw = Raw::connect_with(&rig, hearsay_protocol::ALPN, tiny_window);
    let (mut send, _receive) = raw.join(&[]);
    wait_for(|| rig.server.counters().frame_bytes.get() > 0);
    raw.wait(send.write_all(&message(&ClientMessage::Resync))).unwrap();
    assert_eq!(raw.closed(), CloseCode::Stalled.because("the client does not read"));
}

#[test]
fn callers_must_prove_their_address_once_many_handshakes_are_under_way() {
    let rig = Rig::with(rig::realm(), |options| options.net_threads = Some(1.try_into().unwrap()));
    drop(rig.guest());
    assert_eq!(rig.server.counters().address_checks.get(), 0);

    let mut silent = Vec::new();
    while rig.server.counters().address_checks.get() == 0 {
        assert!(silent.len() < 500, "no address was ever checked");
        silent.push(Raw::connect(&rig));
    }
    assert!(silent.len() > 64);
    rig.guest().assert_undisturbed();
}
