//! Who may join, and as whom: the [`Door`], join tokens, and the private files that hold keys.

pub(crate) mod private_file;
mod token;

use hearsay_protocol::{Close, CloseCode, Hello, MAX_NAME_BYTES};
use ring::digest::{SHA256, digest};
pub use token::{Claims, TokenKey};

use crate::realm::Identity;

/// The rules of entry.
pub(crate) struct Door {
    pub key: TokenKey,
    pub realm: String,
    pub lets_guests_in: bool,
}

/// A hello whose costly checks are done. The rest needs the world, and happens on the tick thread.
pub(crate) struct Applicant {
    /// Who they are if their secret is already known.
    pub name: String,
    credential: [u8; 32],
    returning: bool,
    pass: Result<Pass, Close>,
    lets_guests_in: bool,
}

enum Pass {
    Guest,
    Token { roles: Option<Vec<String>> },
}

impl Door {
    pub fn examine(&self, hello: Hello) -> Applicant {
        let credential: [u8; 32] =
            digest(&SHA256, &hello.secret.0).as_ref().try_into().expect("32 bytes");
        // A guest who never saw their greeting comes to the same name again.
        let mut name =
            hello.name.unwrap_or_else(|| format!("guest-{}", hex::encode(&credential[..5])));
        let pass = match hello.token.map(|token| self.key.verify(&token, &self.realm)) {
            Some(Ok(claims)) => {
                name = claims.sub;
                Ok(Pass::Token { roles: claims.roles })
            }
            Some(Err(cause)) => Err(CloseCode::Denied.because(cause)),
            None if self.lets_guests_in => Ok(Pass::Guest),
            None => Err(no_guests()),
        };
        let (returning, lets_guests_in) = (hello.returning, self.lets_guests_in);
        Applicant { name, credential, returning, pass, lets_guests_in }
    }
}

impl Applicant {
    /// Decides, given what the world knows of the player with this applicant's name.
    pub fn admit(self, known: Option<&Identity>) -> Result<Identity, Close> {
        let deny = |cause: &str| Err(CloseCode::Denied.because(cause));
        check_name(&self.name).map_err(|cause| CloseCode::Denied.because(cause))?;
        // These are hashes, so the time that comparing them takes gives no secret away.
        let proven = known.filter(|known| known.credential == self.credential);
        let (name, credential) = (self.name, self.credential);
        match (self.pass, proven) {
            (Ok(Pass::Token { roles }), Some(_)) => {
                Ok(Identity { name, guest: false, roles, credential })
            }
            (_, Some(known)) if known.guest && !self.lets_guests_in => Err(no_guests()),
            (_, Some(known)) => Ok(known.clone()),
            (Err(close), None) => Err(close),
            // A token proves a name, whichever guest has taken it meanwhile.
            (Ok(Pass::Token { roles }), None) if known.is_some_and(|known| known.guest) => {
                Ok(Identity { name, guest: false, roles, credential })
            }
            (Ok(_), None) if known.is_some() && self.returning => {
                deny("this player has since joined from somewhere else")
            }
            (Ok(Pass::Token { roles }), None) => {
                Ok(Identity { name, guest: false, roles, credential })
            }
            (Ok(Pass::Guest), None) if known.is_some() => deny("that name is taken"),
            (Ok(Pass::Guest), None) => Ok(Identity { name, guest: true, roles: None, credential }),
        }
    }
}

fn no_guests() -> Close {
    CloseCode::Denied.because("this server needs a join token")
}

/// Names are shown to other players and to operators, so they are short, visible and on one line.
fn check_name(name: &str) -> Result<(), String> {
    if name.is_empty() || name.len() > MAX_NAME_BYTES {
        return Err(format!("a name takes from 1 to {MAX_NAME_BYTES} bytes"));
    }
    if name.trim() != name || name.chars().any(char::is_control) {
        return Err("a name has no control characters, and no space at either end".into());
    }
    Ok(())
}
