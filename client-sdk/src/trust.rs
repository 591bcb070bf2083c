//! How a client decides that a server is the right one: by [`Trust`]. Nothing skips the check.

use std::{fmt, str::FromStr, sync::Arc};

use ring::digest::{SHA256, digest};
use rustls::{
    DigitallySignedStruct, Error, NamedGroup, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{CryptoProvider, verify_tls13_signature},
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};

/// What the server must prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// That it holds this key, whatever certificate is on it.
    Pin(Pin),
    /// That an authority which the operating system trusts has certified its host name.
    SystemRoots,
}

/// The SHA-256 hash of a server's public key, written as 64 hexadecimal digits. A server prints
/// its own on starting, and serves it in `/connect.json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pin(pub [u8; 32]);

impl FromStr for Pin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Pin, Self::Err> {
        let bytes = hex::FromHex::from_hex(text.trim());
        bytes.map(Pin).map_err(|_| "a pin is 64 hexadecimal digits")
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&hex::encode(self.0))
    }
}

impl Trust {
    /// TLS settings that enforce this trust, for a QUIC client of one's own.
    pub fn tls_config(self) -> Result<rustls::ClientConfig, Error> {
        #[allow(deprecated, reason = "ring is not post-quantum, but needs only a C compiler")]
        let mut provider = rustls::crypto::ring::default_provider();
        // The client's first choice is used. rustls's is P-384, which costs a server a millisecond.
        provider.kx_groups.sort_by_key(|group| group.name() != NamedGroup::X25519);
        let provider = Arc::new(provider);
        let verifier: Arc<dyn ServerCertVerifier> = match self {
            Trust::Pin(pin) => Arc::new(Pinned { pin, provider: provider.clone() }),
            Trust::SystemRoots => {
                Arc::new(rustls_platform_verifier::Verifier::new(provider.clone())?)
            }
        };
        let mut config = rustls::ClientConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .dangerous()
            .with_custom_certificate_verifier(verifier)
            .with_no_client_auth();
        config.alpn_protocols = vec![hearsay_protocol::ALPN.to_vec()];
        Ok(config)
    }
}

#[derive(Debug)]
struct Pinned {
    pin: Pin,
    provider: Arc<CryptoProvider>,
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _intermediates: &[CertificateDer],
        _name: &ServerName,
        _ocsp: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let key = ParsedCertificate::try_from(certificate)?.subject_public_key_info();
        if digest(&SHA256, &key).as_ref() != self.pin.0 {
            return Err(Error::General("the server's key does not match the pin".into()));
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _message: &[u8],
        _certificate: &CertificateDer,
        _signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(Error::General("QUIC needs TLS 1.3".into()))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        verify_tls13_signature(message, certificate, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
