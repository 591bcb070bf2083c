//! Join tokens: JWTs signed with HS256 under the [`TokenKey`], which a game's backend can share.

use std::{path::Path, time::Duration};

use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, errors::ErrorKind};
use serde::{Deserialize, Serialize};

use super::{check_name, private_file};

/// How far the signer's clock may differ from the server's.
const CLOCK_LEEWAY: Duration = Duration::from_secs(5);

/// What a join token says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claims {
    /// The player's name.
    pub sub: String,
    /// The roles that the player may take, or `None` for any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roles: Option<Vec<String>>,
    /// When the token expires, in seconds since 1970.
    pub exp: u64,
    /// When it becomes valid, if not at once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nbf: Option<u64>,
}

impl Claims {
    /// Lets a player take any role, and join within `lifetime` from now.
    pub fn new(player: impl Into<String>, lifetime: Duration) -> Claims {
        let exp = jsonwebtoken::get_current_timestamp().saturating_add(lifetime.as_secs());
        Claims { sub: player.into(), roles: None, exp, nbf: None }
    }
}

/// The secret that signs and verifies join tokens.
pub struct TokenKey(String);

impl TokenKey {
    /// Reads the key from a file, which is made if there is none. The key is the file's text.
    pub fn open(path: &Path) -> anyhow::Result<TokenKey> {
        private_file::secret(path).map(TokenKey)
    }

    /// Reads the key from a file that must exist.
    pub fn read(path: &Path) -> anyhow::Result<TokenKey> {
        anyhow::ensure!(path.exists(), "there is no key file {}", path.display());
        TokenKey::open(path)
    }

    /// A token for joining the realm of this name.
    pub fn sign(&self, claims: &Claims, realm: &str) -> anyhow::Result<String> {
        #[derive(Serialize)]
        struct Addressed<'a> {
            #[serde(flatten)]
            claims: &'a Claims,
            aud: &'a str,
        }
        check_name(&claims.sub).map_err(anyhow::Error::msg)?;
        let key = EncodingKey::from_secret(self.0.as_bytes())?;
        Ok(jsonwebtoken::encode(
            &Header::new(Algorithm::HS256),
            &Addressed { claims, aud: realm },
            &key,
        )?)
    }

    pub(crate) fn verify(&self, token: &str, realm: &str) -> Result<Claims, String> {
        let mut rules = Validation::new(Algorithm::HS256);
        rules.set_audience(&[realm]);
        rules.set_required_spec_claims(&["aud", "exp", "sub"]);
        (rules.leeway, rules.validate_nbf) = (CLOCK_LEEWAY.as_secs(), true);
        let key = DecodingKey::from_secret(self.0.as_bytes()).expect("a key file is never empty");
        let verified = jsonwebtoken::decode(token.trim(), &key, &rules);
        verified.map(|token| token.claims).map_err(|error| match error.kind() {
            ErrorKind::ExpiredSignature => "the join token has expired".into(),
            ErrorKind::ImmatureSignature => "the join token is not valid yet".into(),
            ErrorKind::InvalidAudience => format!("the join token is not for the realm {realm:?}"),
            ErrorKind::InvalidSignature => "the join token was signed with another key".into(),
            ErrorKind::MissingRequiredClaim(claim) => format!("the join token has no {claim:?}"),
            _ => "the join token is not an HS256 JWT with the claims sub, aud and exp".into(),
        })
    }
}
