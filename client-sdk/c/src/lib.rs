//! The C SDK for Hearsay: the Rust [`Client`] behind plain functions, polled from a game loop.
//!
//! What a game reads every frame comes as structs. The rest comes and goes as JSON, so a game's
//! own orders, events and state need no change here.
//!
//! # Safety
//! These rules hold for every function. A client pointer is null or comes from
//! [`hearsay_connect`], and is used by one thread at a time until [`hearsay_free`]. A text
//! argument is null or ends in a zero byte. An array has room for `capacity` items.
#![allow(unsafe_code, clippy::missing_safety_doc)]

mod boundary;
mod orders;
mod updates;
mod view;

use std::ffi::{CString, c_char};

use boundary::{Failure, guard, optional_text, text};
use hearsay_client::{Client, Config, Login, State, Trust, Update};

/// A player's connection to a server.
pub struct HearsayClient {
    client: Client,
    /// What the latest poll found.
    updates: Vec<Update>,
    /// The text that was last lent to the caller.
    lent: CString,
}

impl HearsayClient {
    fn lend(&mut self, text: String) -> Result<*const c_char, Failure> {
        self.lent = CString::new(text.replace('\0', "\u{fffd}"))?;
        Ok(self.lent.as_ptr())
    }
}

/// Where to connect, and as whom. The texts are copied. Leave unused ones null.
#[repr(C)]
pub struct HearsayConfig {
    /// The server's host and UDP port, such as `127.0.0.1:4433`.
    pub address: *const c_char,
    /// The 64 hexadecimal digits that the server prints. If null, the system's roots must
    /// certify the host name.
    pub pin: *const c_char,
    /// The name that a guest would like.
    pub name: *const c_char,
    /// A join token.
    pub token: *const c_char,
    /// What `hearsay_resume` gave in an earlier run.
    pub resume: *const c_char,
}

/// How a connection stands.
#[repr(C)]
#[derive(Default)]
pub enum HearsayState {
    /// The first attempt is under way.
    Connecting,
    /// The view is current and orders can be given.
    Playing,
    /// The connection was lost, and the SDK is making another.
    Reconnecting,
    /// It has ended for good.
    #[default]
    Closed,
}

/// Starts connecting on a thread of its own, and returns at once. Returns null on bad arguments.
/// Free the result with `hearsay_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hearsay_connect(
    config: Option<&HearsayConfig>,
) -> Option<Box<HearsayClient>> {
    guard(|| {
        let config = config.ok_or("the config is null")?;
        // SAFETY: the caller's texts end in a zero byte.
        let [pin, name, token, resume] = [config.pin, config.name, config.token, config.resume]
            .map(|text| unsafe { optional_text(text) });
        let login = Login {
            name: name?.map(str::to_owned),
            token: token?.map(str::to_owned),
            resume: resume?
                .map(serde_json::from_str)
                .transpose()
                .map_err(|_| "`resume` is not what hearsay_resume gave")?,
        };
        let trust = pin?.map_or(Ok(Trust::SystemRoots), |pin| pin.parse().map(Trust::Pin))?;
        // SAFETY: as above.
        let address = unsafe { text(config.address, "the address") }?.to_owned();
        let client = Client::connect(Config { address, trust, login })?;
        Ok(Some(Box::new(HearsayClient { client, updates: Vec::new(), lent: CString::default() })))
    })
}

/// Leaves the game and frees the client. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_free(client: Option<Box<HearsayClient>>) {
    guard(|| {
        drop(client);
        Ok(())
    });
}

/// How the connection stands, as of the latest poll.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_state(client: Option<&mut HearsayClient>) -> HearsayState {
    boundary::with(client, |client| {
        Ok(match client.client.state() {
            State::Connecting => HearsayState::Connecting,
            State::Playing => HearsayState::Playing,
            State::Reconnecting(_) => HearsayState::Reconnecting,
            State::Closed(_) => HearsayState::Closed,
        })
    })
}

/// Text with which a later run can come back as this player, or null before the first join. Keep
/// it as private as a password. It is lent until the next call that returns text for this client.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_resume(client: Option<&mut HearsayClient>) -> *const c_char {
    boundary::with(client, |client| {
        let resume = client.client.resume().ok_or("the player has not joined yet")?;
        client.lend(serde_json::to_string(&resume)?)
    })
}
